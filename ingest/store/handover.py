"""The store's side of a Spark run: it lends the sessions that the run will judge, and adopts the results."""

from pathlib import Path

from tracemelon.ingest.store.interface import Loan, Merged
from tracemelon.ingest.store.judging import count_verdicts
from tracemelon.ingest.store.merging import TOUCHED_RECORDS, Merge
from tracemelon.queries.database import parquet_files, quoted
from tracemelon.queries.judgement.tables import RESULT_TABLES

_OUTDATED = "SELECT trace_id, session_id FROM elsewhere WHERE judged_by <> (SELECT judged_by FROM store_info)"


def lend(merge: Merge, folder: Path) -> Loan:
    execute = merge.cursor.execute
    named = f" UNION ALL FROM {_files_in(folder / 'named')}" if any(folder.glob("named/*.parquet")) else ""
    merge.find_touched(_OUTDATED + named)
    merge.write_records(TOUCHED_RECORDS, folder / "lent")
    far = "SELECT file, trace_id FROM elsewhere SEMI JOIN touched USING (trace_id)"
    execute(f"COPY ({far} ORDER BY file) TO {quoted(folder / 'elsewhere.parquet')}")
    files = [file for (file,) in execute(f"SELECT DISTINCT file FROM ({far}) ORDER BY file").fetchall()]
    return Loan(files, is_outdated=bool(execute(f"{_OUTDATED} LIMIT 1").fetchall()))


def adopt(merge: Merge, folder: Path) -> Merged:
    """Spans that reached these sessions while Spark ran are taken out, and then merged as any late span is."""
    execute, judged, kept = merge.cursor.execute, _files_in(folder / "traces"), _files_in(folder / "kept")
    merge.find_touched(f"SELECT trace_id, coalesce(session_id, trace_id) AS session_id FROM {judged}")
    execute("CREATE TEMP TABLE replaced AS FROM touched")
    late = merge.stored_pieces(f"FROM ({TOUCHED_RECORDS}) ANTI JOIN {kept} USING (trace_id, span_id)")
    late += merge.recall(f"FROM touched ANTI JOIN {judged} USING (trace_id) SEMI JOIN elsewhere USING (trace_id)")
    for table in ("records", "elsewhere"):
        execute(f"DELETE FROM {table} WHERE trace_id IN (SELECT trace_id FROM touched)")
    merge.forget_touched_sessions()
    execute(f"INSERT INTO records BY NAME FROM {kept}")
    for table in (*RESULT_TABLES, "elsewhere"):
        execute(f"INSERT INTO {table} BY NAME FROM {_files_in(folder / table)}")
    if late:
        merge.add(late, is_normal_form_current=True)
    execute("CREATE OR REPLACE TEMP TABLE touched AS FROM replaced")
    merge.move_reviews()
    return Merged(verdicts=count_verdicts(merge.cursor, _files_in(folder / "sessions")))


def _files_in(folder: Path) -> str:
    return parquet_files(sorted(folder.glob("*.parquet")))
