"""Sessions whose spans Spark left in Parquet files. The store's `elsewhere` table says which file holds what."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from tracemelon.queries.errors import UserError
from tracemelon.queries.judgement.tables import RESULT_TABLES, key_of

if TYPE_CHECKING:
    from tracemelon.queries.span import Span

_SPANS_AT_A_TIME = 2048


def has_spans_elsewhere(cursor: DuckDBPyConnection) -> bool:
    return bool(cursor.execute("FROM elsewhere LIMIT 1").fetchall())


@contextmanager
def keeping_results_of_elsewhere(cursor: DuckDBPyConnection) -> Iterator[None]:
    """Carries them over while the tables of results are made anew. After an upgrade, a new column is NULL."""
    before = _result_columns(cursor) if has_spans_elsewhere(cursor) else {}
    for table in before:
        key = key_of(table)
        cursor.execute(f"CREATE TEMP TABLE old_{table} AS FROM {table} SEMI JOIN elsewhere USING ({key})")
    yield
    for table, columns in _result_columns(cursor).items() if before else ():
        shared = [f'TRY_CAST("{c}" AS {kind}) AS "{c}"' for c, kind in columns.items() if c in before.get(table, ())]
        if shared:
            cursor.execute(f"INSERT INTO {table} BY NAME SELECT {', '.join(shared)} FROM old_{table}")


def _result_columns(cursor: DuckDBPyConnection) -> dict[str, dict[str, str]]:
    tables = cursor.execute(
        "SELECT table_name, map(list(column_name), list(data_type)) FROM duckdb_columns() "
        "WHERE database_name = 'store' GROUP BY ALL"
    ).fetchall()
    return {table: columns for table, columns in tables if table in RESULT_TABLES}


def spans_in(file: str | Path, trace_ids: Sequence[str] | None = None) -> Iterator["Span"]:
    """Those of the given traces, or all. It fails rather than let a session be judged from a part of its spans."""
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    from tracemelon.ingest.records import as_spans
    from tracemelon.queries.columns import text_column

    wanted, missing = text_column(trace_ids or []), set(trace_ids or ())
    try:
        with pq.ParquetFile(file) as records:
            columns = [name for name in records.schema_arrow.names if name != "session_id"]
            for batch in records.iter_batches(_SPANS_AT_A_TIME, columns=columns, use_threads=False):
                spans = as_spans(batch if trace_ids is None else batch.filter(pc.is_in(batch["trace_id"], wanted)))
                missing.difference_update(span.trace_id for span in spans)
                yield from spans
    except (OSError, pa.ArrowException) as error:
        raise _unreachable(file) from error
    if missing:
        raise _unreachable(file)


def _unreachable(file: str | Path) -> UserError:
    return UserError(
        f"This needs earlier spans that Spark put in {file}, which is missing, damaged or not readable. "
        "Put it back, or delete its sessions with `tracemelon prune`."
    )
