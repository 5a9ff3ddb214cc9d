"""A store that this process has open. DuckDB admits one writing process, and one instance in it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from tracemelon.ingest.store import schema
from tracemelon.ingest.store.interface import Merged, Pruned, ReviewStatus, Staged, judged_by
from tracemelon.ingest.store.paths import scratch_folder, work_folder
from tracemelon.queries.database import Parameters, connect, quoted

if TYPE_CHECKING:
    import pyarrow as pa

    from tracemelon.ingest.store.merging import Merge

# Small row groups keep an import's memory low and let a look-up skip more. DuckDB does not remember the setting.
_WRITING = "ROW_GROUP_SIZE 16384, STORAGE_VERSION 'v2.0.0'"


class LocalStore:
    def __init__(self, path: Path, read_only: bool = False) -> None:
        self.path = path.resolve()
        self.version = 0  # grows with every change made through this object
        self._writing = threading.Lock()
        self._instance = connect(temp_directory=str(work_folder(self.path) / "spill"), preserve_insertion_order=False)
        try:
            options = "READ_ONLY" if read_only else _WRITING
            self._instance.execute(f"ATTACH {quoted(self.path)} AS store (TYPE duckdb, {options})")
            if not read_only and not self.is_up_to_date():
                self._bring_up_to_date()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._instance.close()

    def is_up_to_date(self) -> bool:
        with self.cursor() as cursor:
            if schema.format_version(cursor, self.path) != schema.FORMAT_VERSION:
                return False
            [(policy, last_judged_by)] = cursor.execute("SELECT policy, judged_by FROM store_info").fetchall()
        return bool(last_judged_by == judged_by(policy))

    @contextmanager
    def cursor(self) -> Iterator[DuckDBPyConnection]:
        with self._instance.cursor() as cursor:
            yield cursor.execute("USE store; SET enable_progress_bar = false")

    def query(self, sql: str, parameters: Parameters | None = None) -> "pa.Table":
        with self.cursor() as cursor:
            cursor.execute("BEGIN TRANSACTION READ ONLY")
            return cursor.execute(sql, parameters or None).to_arrow_table()

    def policy_source(self) -> str:
        with self.cursor() as cursor:
            return str(cursor.execute("SELECT policy FROM store_info").fetchall()[0][0])

    def loaded_files(self) -> set[str]:
        with self.cursor() as cursor:
            return {digest for (digest,) in cursor.execute("FROM loaded_files").fetchall()}

    def merge(self, staged: Staged) -> Merged:
        with self._transaction() as cursor:
            merged, source = Merged(), self.policy_source()
            if staged.pieces:
                with self._merge(cursor, source) as merge:
                    merged = merge.add(list(map(Path, staged.pieces)), staged.judged_by == judged_by(source))
            if staged.whole_files:
                digests = ", ".join(f"({quoted(digest)})" for digest in staged.whole_files)
                cursor.execute(f"INSERT INTO loaded_files FROM (VALUES {digests}) EXCEPT FROM loaded_files")
            return merged

    def apply_policy(self, source: str) -> Merged:
        with self._transaction() as cursor:
            return self._rebuild(cursor, source)

    def set_review(self, session_id: str, status: ReviewStatus | None, note: str) -> None:
        with self._transaction() as cursor:
            cursor.execute("DELETE FROM reviews WHERE session_id = ?", [session_id])
            if status:
                cursor.execute(
                    "INSERT INTO reviews VALUES (?, ?, ?, now() AT TIME ZONE 'UTC')", [session_id, status, note]
                )

    def prune(self, before: datetime) -> Pruned:
        raise NotImplementedError

    @contextmanager
    def _transaction(self) -> Iterator[DuckDBPyConnection]:
        """Closing the cursor rolls back whatever was not committed."""
        with self._writing, self.cursor() as cursor:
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
        cursor.execute(
            f"UPDATE store_info SET policy = {quoted(policy_source)}, judged_by = '{judged_by(policy_source)}'"
        )
        return merged

    def _bring_up_to_date(self) -> None:
        with self._transaction() as cursor:
            schema.bring_up_to_date(cursor, schema.format_version(cursor, self.path))
            self._rebuild(cursor, cursor.execute("SELECT policy FROM store_info").fetchall()[0][0])
