"""Merges staged spans into the store, and judges again every session that they touch."""

import itertools
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from duckdb import DuckDBPyConnection

from tracemelon.ingest.staging import normalise_again, piece_files, stage
from tracemelon.ingest.store.elsewhere import has_spans_elsewhere, keeping_results_of_elsewhere, spans_in
from tracemelon.ingest.store.interface import Merged
from tracemelon.ingest.store.judging import judge_into_store
from tracemelon.ingest.store.schema import recreate_derived_tables
from tracemelon.ingest.workers import in_parallel
from tracemelon.queries.database import quoted, sql_file
from tracemelon.queries.judgement.tables import RESULT_TABLES, key_of
from tracemelon.queries.policy.model import Policy

TOUCHED_RECORDS = "FROM records WHERE trace_id IN (SELECT trace_id FROM touched)"

_sql = partial(sql_file, beside=__file__)


class Merge:
    """One transaction's work. `scratch` is an empty folder."""

    def __init__(self, cursor: DuckDBPyConnection, policy: Policy, scratch: Path) -> None:
        self.cursor, self._policy, self._scratch = cursor, policy, scratch
        self._numbers = itertools.count()

    def add(self, pieces: Sequence[Path], is_normal_form_current: bool) -> Merged:
        if not is_normal_form_current:
            self._normalise(pieces)
        recalled = self.recall(named_by(_normal_rows(pieces)))
        pieces = [*recalled, *pieces]  # of two spans with one id, the first is kept
        self.cursor.execute(f"CREATE TEMP VIEW staged_records AS {_rows_of(pieces, '.records')}")
        self.cursor.execute(f"CREATE TEMP VIEW staged_spans AS {_rows_of(pieces, '.normal')}")
        self.cursor.execute(_sql("find_repeated"))
        arrivals = f"WITH arrivals AS (FROM staged_spans WHERE staged_row >= {len(recalled) << 32}) {_sql('count_new')}"
        [(new_spans, new_logs, repeated)] = self.cursor.execute(arrivals).fetchall()
        if not (new_spans or new_logs or recalled):
            return Merged(repeated=repeated)

        touched = self.find_touched(named_by("FROM new_spans"))
        stored = self.stored_pieces(TOUCHED_RECORDS) if touched else []
        spans = "FROM new_spans" + (f" UNION ALL {_normal_rows(stored)}" if stored else "")
        if touched:
            self.forget_touched_sessions()
        verdicts = self._judge(spans, meanwhile="INSERT INTO records BY NAME FROM new_records")
        if touched:
            self.move_reviews()
        return Merged(new_spans, new_logs, repeated, verdicts)

    def rebuild(self) -> Merged:
        """Sessions whose spans lie elsewhere keep their results, and `elsewhere` remembers how they were judged."""
        stored = self.stored_pieces("FROM records")
        # New aliases can move a stored trace into such a session.
        sessions = f"WITH normal_spans AS ({_normal_rows(stored)}) {sql_file('judgement/trace_sessions')}"
        recalled = self.recall(sessions) if stored else []
        if recalled:
            self.cursor.execute(f"INSERT INTO records BY NAME FROM {piece_files(recalled, '.records')}")
        with keeping_results_of_elsewhere(self.cursor):
            recreate_derived_tables(self.cursor)
        return Merged(verdicts=self._judge(_normal_rows(stored + recalled)) if stored else {})

    def find_touched(self, named: str) -> int:
        touched = _touched("SELECT trace_id, session_id FROM traces", named)
        return int(self.cursor.execute(f"CREATE OR REPLACE TEMP TABLE touched AS {touched}").fetchall()[0][0])

    def recall(self, named: str) -> list[Path]:
        """Stages those of the named sessions whose spans lie elsewhere. The caller must store and judge them."""
        if not has_spans_elsewhere(self.cursor):
            return []
        wanted = _touched("FROM elsewhere", named)
        files = self.cursor.execute(f"SELECT file, list(trace_id) FROM ({wanted}) GROUP BY file").fetchall()
        if not files:
            return []
        self.cursor.execute(f"DELETE FROM elsewhere WHERE trace_id IN (SELECT trace_id FROM ({wanted}))")
        tasks = [(self._new_path(), file, trace_ids) for file, trace_ids in files]
        pieces = list(in_parallel(partial(_stage_from_elsewhere, self._policy), tasks))
        return pieces + self.recall(named_by(_normal_rows(pieces)))  # by newer rules, they may name others

    def move_reviews(self) -> None:
        self.cursor.execute(_sql("move_reviews"))

    def stored_pieces(self, query: str) -> list[Path]:
        """The normal form is not stored. Writing it again for a few old spans is cheaper than keeping it for all."""
        pieces = self.write_records(query, self._new_path())
        self._normalise(pieces)
        return pieces

    def write_records(self, query: str, folder: Path) -> list[Path]:
        [(count,)] = self.cursor.execute(
            f"COPY ({query}) TO {quoted(folder)} "
            "(FORMAT parquet, COMPRESSION lz4_raw, ROW_GROUP_SIZE 2048, ROW_GROUPS_PER_FILE 4, "
            "FILE_EXTENSION 'records')"
        ).fetchall()
        return sorted(folder.glob("*.records")) if count else []

    def forget_touched_sessions(self) -> None:
        for table in RESULT_TABLES:
            key = key_of(table)
            self.cursor.execute(f"DELETE FROM {table} WHERE {key} IN (SELECT {key} FROM touched)")

    def _judge(self, normal_spans: str, meanwhile: str | None = None) -> dict[str, int]:
        return judge_into_store(self.cursor, normal_spans, self._policy, self._new_path(), meanwhile)

    def _new_path(self) -> Path:
        return self._scratch / f"step{next(self._numbers)}"

    def _normalise(self, pieces: Sequence[Path]) -> None:
        for _ in in_parallel(partial(normalise_again, self._policy), pieces):
            pass


def _rows_of(pieces: Sequence[Path], suffix: str) -> str:
    return f"SELECT *, (file_index::BIGINT << 32) + file_row_number AS staged_row FROM {piece_files(pieces, suffix)}"


def _normal_rows(pieces: Sequence[Path]) -> str:
    return f"FROM {piece_files(pieces, '.normal')}"


def named_by(normal_spans: str) -> str:
    return f"WITH normal_spans AS ({normal_spans}) {_sql('named')}"


def _touched(known: str, named: str) -> str:
    return f"WITH known AS NOT MATERIALIZED ({known}), named AS ({named}) {_sql('touched')}"


def _stage_from_elsewhere(policy: Policy, task: tuple[Path, str, list[str]]) -> Path:
    piece, file, trace_ids = task
    stage(spans_in(file, trace_ids), policy, piece)
    return piece
