"""A store that this process has open."""

import logging
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from tracemelon.ingest.store import schema
from tracemelon.ingest.store.copying import copy_store, count_expired
from tracemelon.ingest.store.elsewhere import has_spans_elsewhere
from tracemelon.ingest.store.errors import plain_errors
from tracemelon.ingest.store.file import StoreFile
from tracemelon.ingest.store.guard import check_reads_only
from tracemelon.ingest.store.interface import Handover, Loan, Merged, Pruned, ReviewStatus, Staged, judged_by
from tracemelon.ingest.store.paths import scratch_folder
from tracemelon.queries.database import Parameters, quoted
from tracemelon.queries.errors import UserError

if TYPE_CHECKING:
    import pyarrow as pa

    from tracemelon.ingest.store.merging import Merge

_SPANS_WORTH_A_NOTICE = 50_000
_LOST_IN_ARROW = re.compile(r"\b(BIT|BIGNUM|UHUGEINT|GEOMETRY|VARIANT|TIME WITH TIME ZONE)\b")


class LocalStore:
    """Safe to share between threads. Trouble that the user can put right is raised as UserError."""

    def __init__(self, path: Path, read_only: bool = False) -> None:
        self.path = path.resolve()
        self.version = 0  # grows with every change made through this object
        self._writing = threading.Lock()
        with plain_errors(self.path):
            self._file = StoreFile(self.path, read_only)
        try:
            if not read_only and not self.is_up_to_date():
                self._bring_up_to_date()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._file.close()

    def is_up_to_date(self) -> bool:
        with self.cursor() as cursor:
            if schema.format_version(cursor, self.path) != schema.FORMAT_VERSION:
                return False
            [(policy, last_judged_by)] = cursor.execute("SELECT policy, judged_by FROM store_info").fetchall()
        return bool(last_judged_by == judged_by(policy))

    @contextmanager
    def cursor(self) -> Iterator[DuckDBPyConnection]:
        """Unguarded. Pruning waits for it to be closed."""
        with plain_errors(self.path), self._file.cursor() as cursor:
            yield cursor

    def query(self, sql: str, parameters: Parameters | None = None) -> "pa.Table":
        try:
            check_reads_only(sql)
            with self.cursor() as cursor:
                cursor.execute("BEGIN TRANSACTION READ ONLY")
                return _as_arrow(cursor.sql(sql, params=parameters or None))
        except duckdb.Error as error:
            raise UserError(str(error).replace("\n\n", "\n").strip()) from error

    def policy_source(self) -> str:
        with self.cursor() as cursor:
            return _policy_source(cursor)

    def loaded_files(self) -> set[str]:
        with self.cursor() as cursor:
            return {digest for (digest,) in cursor.execute("FROM loaded_files").fetchall()}

    def merge(self, staged: Staged) -> Merged:
        with self._transaction() as cursor:
            merged, source = Merged(), _policy_source(cursor)
            if staged.pieces:
                with self._merge(cursor, source) as merge:
                    merged = merge.add(list(map(Path, staged.pieces)), staged.judged_by == judged_by(source))
            _mark_loaded(cursor, staged.whole_files)
            return merged

    def apply_policy(self, source: str, spark_follows: bool = False) -> Merged:
        with self._transaction() as cursor:
            if not spark_follows:
                _require_all_judged_by(cursor, source)
            return self._rebuild(cursor, source)

    def lend(self, handover: Handover) -> Loan:
        from tracemelon.ingest.store.handover import lend

        with self._writing, self.cursor() as cursor, self._merge(cursor, _policy_behind(handover, cursor)) as merge:
            return lend(merge, Path(handover.folder))

    def adopt(self, handover: Handover) -> Merged:
        from tracemelon.ingest.store.handover import adopt

        with self._transaction() as cursor, self._merge(cursor, _policy_behind(handover, cursor)) as merge:
            _mark_loaded(cursor, handover.whole_files)
            return adopt(merge, Path(handover.folder))

    def set_review(self, session_id: str, status: ReviewStatus | None, note: str) -> None:
        with self._transaction() as cursor:
            cursor.execute("DELETE FROM reviews WHERE session_id = ?", [session_id])
            if status:
                cursor.execute(
                    "INSERT INTO reviews VALUES (?, ?, ?, now() AT TIME ZONE 'UTC')", [session_id, status, note]
                )

    def prune(self, before: datetime) -> Pruned:
        with self._writing, plain_errors(self.path):
            expired = count_expired(self, before)
            if expired == Pruned():
                return expired
            with scratch_folder(self.path) as scratch:
                with self.cursor() as cursor:
                    copy_store(cursor, scratch / "pruned", leave_out_before=before)
                self._file.replace_with(scratch / "pruned")
            self.version += 1
            return expired

    def copy_to(self, target: str) -> None:
        with self._writing, self.cursor() as cursor:
            copy_store(cursor, Path(target))

    @contextmanager
    def _transaction(self) -> Iterator[DuckDBPyConnection]:
        """Closing the cursor rolls back whatever was not committed."""
        with self._writing, self.cursor() as cursor:
            self._file.prepare_log()
            cursor.begin()
            yield cursor
            cursor.commit()
            self.version += 1

    @contextmanager
    def _merge(self, cursor: DuckDBPyConnection, policy_source: str) -> Iterator["Merge"]:
        # Imported here so that commands that only read start quickly.
        from tracemelon.ingest.store.merging import Merge
        from tracemelon.queries.policy.parse import parse_policy

        with scratch_folder(self.path) as scratch:
            yield Merge(cursor, parse_policy(policy_source), scratch)

    def _rebuild(self, cursor: DuckDBPyConnection, policy_source: str) -> Merged:
        with self._merge(cursor, policy_source) as merge:
            merged = merge.rebuild()
        _mark_judged(cursor, policy_source)
        return merged

    def _bring_up_to_date(self) -> None:
        with self._transaction() as cursor:
            schema.bring_up_to_date(cursor, schema.format_version(cursor, self.path))
            [(spans,)] = cursor.execute("SELECT count(*) FROM records").fetchall()
            if spans >= _SPANS_WORTH_A_NOTICE:
                logging.getLogger(__name__).warning(f"The rules have changed; judging {spans:,} stored spans again.")
            if spans or has_spans_elsewhere(cursor):
                self._rebuild(cursor, _policy_source(cursor))
            else:
                schema.recreate_derived_tables(cursor)
                _mark_judged(cursor, _policy_source(cursor))


def _policy_source(cursor: DuckDBPyConnection) -> str:
    return str(cursor.execute("SELECT policy FROM store_info").fetchall()[0][0])


def _policy_behind(handover: Handover, cursor: DuckDBPyConnection) -> str:
    source = _policy_source(cursor)
    if handover.judged_by != judged_by(source):
        raise UserError(
            "The store's policy or rules are no longer those that Spark judges by, so nothing was stored. "
            "Run it again; after an upgrade, restart the dashboard first."
        )
    return source


def _require_all_judged_by(cursor: DuckDBPyConnection, policy_source: str) -> None:
    if cursor.execute(f"FROM elsewhere WHERE judged_by <> '{judged_by(policy_source)}' LIMIT 1").fetchall():
        raise UserError(
            "Some sessions keep their spans in Parquet files, and only Spark can judge them by a new policy. "
            "Use: tracemelon policy apply FILE --spark MASTER"
        )


def _mark_loaded(cursor: DuckDBPyConnection, digests: list[str]) -> None:
    if digests:
        rows = ", ".join(f"({quoted(digest)})" for digest in digests)
        cursor.execute(f"INSERT INTO loaded_files FROM (VALUES {rows}) EXCEPT FROM loaded_files")


def _mark_judged(cursor: DuckDBPyConnection, policy_source: str) -> None:
    cursor.execute(f"UPDATE store_info SET policy = {quoted(policy_source)}, judged_by = '{judged_by(policy_source)}'")


def _as_arrow(rows: DuckDBPyRelation) -> "pa.Table":
    """The few types that would reach Arrow as DuckDB's own bytes come as text."""
    as_text = [bool(_LOST_IN_ARROW.search(str(kind))) for kind in rows.types]
    if not any(as_text):
        return rows.to_arrow_table()
    columns = ", ".join(f"#{place}{'::VARCHAR' if is_text else ''}" for place, is_text in enumerate(as_text, 1))
    return rows.project(columns).to_arrow_table().rename_columns(rows.columns)
