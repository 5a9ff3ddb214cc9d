"""Merges staged spans into the store, and judges again every session that they touch."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from duckdb import DuckDBPyConnection

from tracemelon.ingest.staging import normalise_again
from tracemelon.ingest.store.interface import Merged
from tracemelon.ingest.store.schema import recreate_derived_tables
from tracemelon.ingest.workers import core_count, in_parallel
from tracemelon.queries.database import parquet_files, quoted, sql_file
from tracemelon.queries.judgement.judge import judge
from tracemelon.queries.judgement.tables import RESULT_TABLES
from tracemelon.queries.policy.model import Policy

_FEWEST_PER_BUCKET = 30_000
_MOST_PER_BUCKET = 70_000  # judging takes about 4 KB of memory per span
_SQL = Path(__file__).parent


class Merge:
    """One transaction's work. `scratch` is an empty folder."""

    def __init__(self, cursor: DuckDBPyConnection, policy: Policy, scratch: Path) -> None:
        self._cursor, self._policy, self._scratch = cursor, policy, scratch

    def add(self, pieces: Sequence[Path], is_normal_form_current: bool) -> Merged:
        if not is_normal_form_current:
            self._normalise(pieces)
        self._cursor.execute(f"CREATE TEMP VIEW staged_records AS {_rows_of(pieces, '.records')}")
        self._cursor.execute(f"CREATE TEMP VIEW staged_spans AS {_rows_of(pieces, '.normal')}")
        self._run("find_touched")
        [(new_spans, new_logs, repeated, touched)] = self._run("count_new").fetchall()
        if not new_spans + new_logs:
            return Merged(repeated=repeated)

        stored = self._stored_pieces("FROM records WHERE trace_id IN (SELECT trace_id FROM touched)") if touched else []
        spans = "FROM new_spans" + (f" UNION ALL {_rows_of(stored, '.normal', numbered=False)}" if stored else "")
        self._forget_touched_sessions(touched)
        verdicts = self._judge(spans, meanwhile="INSERT INTO records BY NAME FROM new_records")
        if touched:
            self._run("move_reviews")
        return Merged(new_spans, new_logs, repeated, verdicts)

    def rebuild(self) -> Merged:
        recreate_derived_tables(self._cursor)
        stored = self._stored_pieces("FROM records")
        return Merged(verdicts=self._judge(_rows_of(stored, ".normal", numbered=False)) if stored else {})

    def _run(self, name: str) -> DuckDBPyConnection:
        return self._cursor.execute((_SQL / f"{name}.sql").read_text(encoding="utf-8"))

    def _normalise(self, pieces: Sequence[Path]) -> None:
        for _ in in_parallel(partial(normalise_again, self._policy), pieces):
            pass

    def _stored_pieces(self, query: str) -> list[Path]:
        """The normal form is not stored. Writing it again for a few old spans is cheaper than keeping it for all."""
        folder = self._scratch / "stored"
        [(count,)] = self._cursor.execute(
            f"COPY ({query}) TO {quoted(folder)} "
            "(FORMAT parquet, COMPRESSION lz4_raw, ROW_GROUP_SIZE 2048, ROW_GROUPS_PER_FILE 4, "
            "FILE_EXTENSION 'records')"
        ).fetchall()
        pieces = sorted(folder.glob("*.records")) if count else []
        self._normalise(pieces)
        return pieces

    def _forget_touched_sessions(self, touched: int) -> None:
        for table in RESULT_TABLES if touched else ():
            key = "trace_id" if table == "traces" else "session_id"
            self._cursor.execute(f"DELETE FROM {table} WHERE {key} IN (SELECT {key} FROM touched)")

    def _judge(self, normal_spans: str, meanwhile: str | None = None) -> dict[str, int]:
        """Judges in other threads, so that this one is free for `meanwhile`."""
        buckets = self._bucket_by_session(normal_spans)
        with ThreadPoolExecutor(min(len(buckets), core_count())) as threads:
            judging = [threads.submit(judge, sorted(bucket.iterdir()), self._policy, bucket) for bucket in buckets]
            if meanwhile:
                self._cursor.execute(meanwhile)
            for future in judging:
                future.result()
        for table in RESULT_TABLES:
            self._cursor.execute(f"INSERT INTO {table} BY NAME FROM {_files([b / table for b in buckets], '.parquet')}")
        sessions = _files([bucket / "sessions" for bucket in buckets], ".parquet")
        return dict(self._cursor.execute(f"SELECT verdict, count(*) FROM {sessions} GROUP BY verdict").fetchall())

    def _bucket_by_session(self, normal_spans: str) -> list[Path]:
        self._cursor.execute(f"CREATE TEMP VIEW normal_spans AS {normal_spans}")
        [(count,)] = self._cursor.execute("SELECT count(*) FROM normal_spans").fetchall()
        folder = self._scratch / "buckets"
        self._cursor.execute(f"CREATE TEMP TABLE trace_sessions AS {sql_file('judgement/trace_sessions')}")
        self._cursor.execute(
            f"COPY (SELECT *, hash(session_id) % {_bucket_count(count)} AS bucket "
            f"FROM normal_spans JOIN trace_sessions USING (trace_id)) "
            f"TO {quoted(folder)} (FORMAT parquet, COMPRESSION lz4_raw, PARTITION_BY bucket, "
            "DICTIONARY_SIZE_LIMIT 0, ROW_GROUP_SIZE 8192)"
        )
        return sorted(folder.iterdir())


def _bucket_count(spans: int) -> int:
    """Whole rounds of one bucket per core, unless the buckets would be too small to pay for their planning."""
    at_once = max(1, min(core_count(), spans // _FEWEST_PER_BUCKET))
    return at_once * math.ceil(spans / (at_once * _MOST_PER_BUCKET))


def _files(pieces: Sequence[Path], suffix: str) -> str:
    return parquet_files(piece.with_suffix(suffix) for piece in pieces)


def _rows_of(pieces: Sequence[Path], suffix: str, numbered: bool = True) -> str:
    number = ", (file_index::BIGINT << 32) + file_row_number AS staged_row" if numbered else ""
    return f"SELECT *{number} FROM {_files(pieces, suffix)}"
