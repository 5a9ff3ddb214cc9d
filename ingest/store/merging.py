"""Merges staged spans into the store, and judges again every session that they touch."""

import itertools
import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from duckdb import DuckDBPyConnection

from tracemelon.ingest.staging import normalise_again, stage
from tracemelon.ingest.store.elsewhere import has_spans_elsewhere, keeping_results_of_elsewhere, spans_in
from tracemelon.ingest.store.interface import Loan, Merged
from tracemelon.ingest.store.schema import recreate_derived_tables
from tracemelon.ingest.workers import core_count, in_parallel
from tracemelon.queries.database import parquet_files, quoted, sql_file
from tracemelon.queries.judgement.judge import judge
from tracemelon.queries.judgement.tables import RESULT_TABLES
from tracemelon.queries.policy.model import Policy

_FEWEST_PER_BUCKET = 30_000
_MOST_PER_BUCKET = 70_000  # judging takes about 4 KB of memory per span
_TOUCHED_RECORDS = "FROM records WHERE trace_id IN (SELECT trace_id FROM touched)"
_OUTDATED = "SELECT trace_id, session_id FROM elsewhere WHERE judged_by <> (SELECT judged_by FROM store_info)"


class Merge:
    """One transaction's work. `scratch` is an empty folder."""

    def __init__(self, cursor: DuckDBPyConnection, policy: Policy, scratch: Path) -> None:
        self._cursor, self._policy, self._scratch = cursor, policy, scratch
        self._numbers = itertools.count()

    def add(self, pieces: Sequence[Path], is_normal_form_current: bool) -> Merged:
        if not is_normal_form_current:
            self._normalise(pieces)
        recalled = self._recall(named_by(_normal_rows(pieces)))
        pieces = [*recalled, *pieces]  # of two spans with one id, the first is kept
        self._cursor.execute(f"CREATE TEMP VIEW staged_records AS {_rows_of(pieces, '.records')}")
        self._cursor.execute(f"CREATE TEMP VIEW staged_spans AS {_rows_of(pieces, '.normal')}")
        self._cursor.execute(_sql("find_repeated"))
        arrivals = f"WITH arrivals AS (FROM staged_spans WHERE staged_row >= {len(recalled) << 32}) {_sql('count_new')}"
        [(new_spans, new_logs, repeated)] = self._cursor.execute(arrivals).fetchall()
        if not (new_spans or new_logs or recalled):
            return Merged(repeated=repeated)

        touched = self._find_touched(named_by("FROM new_spans"))
        stored = self._stored_pieces(_TOUCHED_RECORDS) if touched else []
        spans = "FROM new_spans" + (f" UNION ALL {_normal_rows(stored)}" if stored else "")
        if touched:
            self._forget_touched_sessions()
        verdicts = self._judge(spans, meanwhile="INSERT INTO records BY NAME FROM new_records")
        if touched:
            self._cursor.execute(_sql("move_reviews"))
        return Merged(new_spans, new_logs, repeated, verdicts)

    def rebuild(self) -> Merged:
        """Sessions whose spans lie elsewhere keep their results, and `elsewhere` remembers how they were judged."""
        stored = self._stored_pieces("FROM records")
        # New aliases can move a stored trace into such a session.
        sessions = f"WITH normal_spans AS ({_normal_rows(stored)}) {sql_file('judgement/trace_sessions')}"
        recalled = self._recall(sessions) if stored else []
        if recalled:
            self._cursor.execute(f"INSERT INTO records BY NAME FROM {_files(recalled, '.records')}")
        with keeping_results_of_elsewhere(self._cursor):
            recreate_derived_tables(self._cursor)
        return Merged(verdicts=self._judge(_normal_rows(stored + recalled)) if stored else {})

    def lend(self, folder: Path) -> Loan:
        named = f" UNION ALL {_rows_in(folder / 'named')}" if any(folder.glob("named/*.parquet")) else ""
        self._find_touched(_OUTDATED + named)
        self._write_records(_TOUCHED_RECORDS, folder / "lent")
        far = "SELECT file, trace_id FROM elsewhere SEMI JOIN touched USING (trace_id)"
        self._cursor.execute(f"COPY ({far} ORDER BY file) TO {quoted(folder / 'elsewhere.parquet')}")
        files = self._cursor.execute(f"SELECT DISTINCT file FROM ({far}) ORDER BY file").fetchall()
        is_outdated = bool(self._cursor.execute(f"{_OUTDATED} LIMIT 1").fetchall())
        return Loan([file for (file,) in files], is_outdated)

    def adopt(self, folder: Path) -> Merged:
        """Spans that reached these sessions while Spark ran are taken out, and then merged as any late span is."""
        judged, kept = _rows_in(folder / "traces"), _rows_in(folder / "kept")
        self._find_touched(f"SELECT trace_id, coalesce(session_id, trace_id) AS session_id FROM ({judged})")
        self._cursor.execute("CREATE TEMP TABLE replaced AS FROM touched")
        late = self._stored_pieces(f"FROM ({_TOUCHED_RECORDS}) ANTI JOIN ({kept}) USING (trace_id, span_id)")
        late += self._recall(f"FROM touched ANTI JOIN ({judged}) USING (trace_id) SEMI JOIN elsewhere USING (trace_id)")
        for table in ("records", "elsewhere"):
            self._cursor.execute(f"DELETE FROM {table} WHERE trace_id IN (SELECT trace_id FROM touched)")
        self._forget_touched_sessions()
        self._cursor.execute(f"INSERT INTO records BY NAME {kept}")
        for table in (*RESULT_TABLES, "elsewhere"):
            self._cursor.execute(f"INSERT INTO {table} BY NAME {_rows_in(folder / table)}")
        if late:
            self.add(late, is_normal_form_current=True)
        self._cursor.execute(f"CREATE OR REPLACE TEMP TABLE touched AS FROM replaced; {_sql('move_reviews')}")
        return Merged(verdicts=self._verdicts(_rows_in(folder / "sessions")))

    def _find_touched(self, named: str) -> int:
        touched = _touched("SELECT trace_id, session_id FROM traces", named)
        return int(self._cursor.execute(f"CREATE OR REPLACE TEMP TABLE touched AS {touched}").fetchall()[0][0])

    def _recall(self, named: str) -> list[Path]:
        """Stages those of the named sessions whose spans lie elsewhere. The caller must store and judge them."""
        if not has_spans_elsewhere(self._cursor):
            return []
        wanted = _touched("FROM elsewhere", named)
        files = self._cursor.execute(f"SELECT file, list(trace_id) FROM ({wanted}) GROUP BY file").fetchall()
        if not files:
            return []
        self._cursor.execute(f"DELETE FROM elsewhere WHERE trace_id IN (SELECT trace_id FROM ({wanted}))")
        tasks = [(self._new_path(), file, trace_ids) for file, trace_ids in files]
        pieces = list(in_parallel(partial(_stage_from_elsewhere, self._policy), tasks))
        return pieces + self._recall(named_by(_normal_rows(pieces)))  # by newer rules, they may name others

    def _new_path(self) -> Path:
        return self._scratch / f"stored{next(self._numbers)}"

    def _normalise(self, pieces: Sequence[Path]) -> None:
        for _ in in_parallel(partial(normalise_again, self._policy), pieces):
            pass

    def _stored_pieces(self, query: str) -> list[Path]:
        """The normal form is not stored. Writing it again for a few old spans is cheaper than keeping it for all."""
        pieces = self._write_records(query, self._new_path())
        self._normalise(pieces)
        return pieces

    def _write_records(self, query: str, folder: Path) -> list[Path]:
        [(count,)] = self._cursor.execute(
            f"COPY ({query}) TO {quoted(folder)} "
            "(FORMAT parquet, COMPRESSION lz4_raw, ROW_GROUP_SIZE 2048, ROW_GROUPS_PER_FILE 4, "
            "FILE_EXTENSION 'records')"
        ).fetchall()
        return sorted(folder.glob("*.records")) if count else []

    def _forget_touched_sessions(self) -> None:
        for table in RESULT_TABLES:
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
        return self._verdicts(f"FROM {_files([bucket / 'sessions' for bucket in buckets], '.parquet')}")

    def _verdicts(self, sessions: str) -> dict[str, int]:
        return dict(self._cursor.execute(f"SELECT verdict, count(*) FROM ({sessions}) GROUP BY verdict").fetchall())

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


def _rows_of(pieces: Sequence[Path], suffix: str) -> str:
    return f"SELECT *, (file_index::BIGINT << 32) + file_row_number AS staged_row FROM {_files(pieces, suffix)}"


def _normal_rows(pieces: Sequence[Path]) -> str:
    return f"FROM {_files(pieces, '.normal')}"


def _rows_in(folder: Path) -> str:
    return f"FROM {parquet_files(sorted(folder.glob('*.parquet')))}"


def _sql(name: str) -> str:
    return Path(__file__).with_name(f"{name}.sql").read_text(encoding="utf-8")


def named_by(normal_spans: str) -> str:
    return f"WITH normal_spans AS ({normal_spans}) {_sql('named')}"


def _touched(known: str, named: str) -> str:
    return f"WITH known AS NOT MATERIALIZED ({known}), named AS ({named}) {_sql('touched')}"


def _stage_from_elsewhere(policy: Policy, task: tuple[Path, str, list[str]]) -> Path:
    piece, file, trace_ids = task
    stage(spans_in(file, trace_ids), policy, piece)
    return piece
