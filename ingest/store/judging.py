"""Deals sessions out to buckets, judges a bucket per core at a time, and stores the results."""

import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from duckdb import DuckDBPyConnection

from tracemelon.ingest.workers import core_count
from tracemelon.queries.database import parquet_files, quoted, sql_file
from tracemelon.queries.judgement.judge import judge
from tracemelon.queries.judgement.tables import RESULT_TABLES
from tracemelon.queries.policy.model import Policy

_FEWEST_PER_BUCKET = 30_000
_MOST_PER_BUCKET = 100_000  # judging takes 0.35 s to plan, and about 3 KB of memory per span


def judge_into_store(
    cursor: DuckDBPyConnection, normal_spans: str, policy: Policy, folder: Path, meanwhile: str | None
) -> dict[str, int]:
    """The number of sessions by verdict. Other threads judge, so that this one is free to run `meanwhile`."""
    buckets = _bucket_by_session(cursor, normal_spans, folder)
    with ThreadPoolExecutor(min(len(buckets), core_count())) as threads:
        judging = [threads.submit(judge, sorted(bucket.iterdir()), policy, bucket) for bucket in buckets]
        if meanwhile:
            cursor.execute(meanwhile)
        for future in judging:
            future.result()
    results = {table: parquet_files(bucket / f"{table}.parquet" for bucket in buckets) for table in RESULT_TABLES}
    for table, rows in results.items():
        cursor.execute(f"INSERT INTO {table} BY NAME FROM {rows}")
    return count_verdicts(cursor, results["sessions"])


def count_verdicts(cursor: DuckDBPyConnection, sessions: str) -> dict[str, int]:
    return dict(cursor.execute(f"SELECT verdict, count(*) FROM {sessions} GROUP BY verdict").fetchall())


def _bucket_by_session(cursor: DuckDBPyConnection, normal_spans: str, folder: Path) -> list[Path]:
    cursor.execute(f"CREATE TEMP VIEW normal_spans AS {normal_spans}")
    [(count,)] = cursor.execute("SELECT count(*) FROM normal_spans").fetchall()
    cursor.execute(f"CREATE TEMP TABLE trace_sessions AS {sql_file('judgement/trace_sessions')}")
    cursor.execute(
        f"COPY (SELECT *, hash(session_id) % {_bucket_count(count)} AS bucket "
        f"FROM normal_spans JOIN trace_sessions USING (trace_id)) "
        f"TO {quoted(folder)} (FORMAT parquet, COMPRESSION lz4_raw, PARTITION_BY bucket, "
        "DICTIONARY_SIZE_LIMIT 0, ROW_GROUP_SIZE 2048)"
    )
    return sorted(folder.iterdir())


def _bucket_count(spans: int) -> int:
    """Whole rounds of one bucket per core, unless the buckets would be too small to pay for their planning."""
    at_once = max(1, min(core_count(), spans // _FEWEST_PER_BUCKET))
    return at_once * math.ceil(spans / (at_once * _MOST_PER_BUCKET))
