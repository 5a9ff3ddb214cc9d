"""Brings each session together: first ids by trace, to find their session, and then whole spans by session."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark import TaskContext
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql
from pyspark.sql.pandas.types import from_arrow_schema

from tracemelon.ingest.spark.bucket import judge_bucket
from tracemelon.ingest.spark.reading import Piece
from tracemelon.ingest.spark.run import Run
from tracemelon.queries.columns import integer_column
from tracemelon.queries.database import connect, sql_file

Batches = Iterator[pa.RecordBatch]

_KEYS = ["trace_id", "span_id", "start_ns", "session_key", "session_key_rank", "is_log"]
_SPANS_PER_BUCKET = 50_000  # judging takes about 3 KB of memory per span
_KEYS_PER_TASK = 1_000_000
_ROWS_AT_A_TIME = 2048
_ROW_BITS = 32  # a `staged_row` is a piece's number, and then a row's number in these bits


@contextmanager
def placed_spans(spark: SparkSession, pieces: Sequence[Piece]) -> Iterator[DataFrame]:
    """The staged_row, is_log and session_id of each span. Of two with one id, only the first is there."""
    keys = _rows_of(spark, pieces, _keys)
    by_trace = keys.repartition(_share_count(spark, pieces, _KEYS_PER_TASK), "trace_id")
    placed = by_trace.mapInArrow(_place, "staged_row long, is_log long, session_id string").persist()
    try:
        yield placed
    finally:
        placed.unpersist()


def count_from(placed: DataFrame, first_piece: int) -> tuple[int, int]:
    """The spans and the log records that are left of that piece and those after it."""
    rows = placed.where(sql.col("staged_row") >= first_piece << _ROW_BITS).groupBy("is_log").count().collect()
    counts = {row["is_log"]: row["count"] for row in rows}
    return counts.get(0, 0), counts.get(1, 0)


def judge_in_buckets(spark: SparkSession, run: Run, pieces: Sequence[Piece], placed: DataFrame) -> None:
    buckets = _share_count(spark, pieces, _SPANS_PER_BUCKET)
    spans = _with_sessions(_rows_of(spark, pieces, _whole_spans), placed, buckets)
    bucketed = spans.repartitionById(buckets, sql.pmod(sql.xxhash64("session_id"), sql.lit(buckets)).cast("int"))
    bucketed.mapInArrow(partial(_judge, run), "nothing int").collect()


def _with_sessions(spans: DataFrame, placed: DataFrame, tasks: int) -> DataFrame:
    """Spark cannot tell how much Python will read. Left to itself, it takes the spans for a few and broadcasts them."""
    sessions = placed.drop("is_log").repartition(tasks, "staged_row").hint("shuffle_hash")
    return spans.repartition(tasks, "staged_row").join(sessions, "staged_row")


def _share_count(spark: SparkSession, pieces: Sequence[Piece], most: int) -> int:
    return max(spark.sparkContext.defaultParallelism, math.ceil(sum(piece.records for piece in pieces) / most))


def _rows_of(spark: SparkSession, pieces: Sequence[Piece], read: Callable[[Piece], pa.Table]) -> DataFrame:
    """Python reads the files, so that their paths mean what they do on one machine, and need no Hadoop."""
    known = spark.sparkContext.broadcast(pieces)

    def numbered(number: int, piece: Piece) -> pa.Table:
        first = number << _ROW_BITS
        return read(piece).append_column("staged_row", integer_column(range(first, first + piece.records)))

    def rows(numbers: Batches) -> Batches:
        for number in (number for batch in numbers for number in batch["id"].to_pylist()):
            yield from numbered(number, known.value[number]).to_batches(_ROWS_AT_A_TIME)

    schema = from_arrow_schema(numbered(0, pieces[0]).schema)
    return spark.range(len(pieces), numPartitions=len(pieces)).mapInArrow(rows, schema)


def _keys(piece: Piece) -> pa.Table:
    return _table(piece.path.with_suffix(".normal"), _KEYS)


def _whole_spans(piece: Piece) -> pa.Table:
    """Both forms side by side, told apart by a prefix."""
    columns = {"was_in_store": integer_column([piece.was_in_store] * piece.records)}
    for form in ("normal", "records"):
        table = _table(piece.path.with_suffix(f".{form}"))
        columns |= {f"{form}_{name}": table[name] for name in table.column_names}
    return pa.table(columns)


def _table(path: Path, columns: list[str] | None = None) -> pa.Table:
    with pq.ParquetFile(path) as file:
        return file.read(columns, use_threads=False)


def _place(keys: Batches) -> Batches:
    if batches := list(keys):
        with connect(threads=1) as connection:
            connection.register("keys", pa.Table.from_batches(batches))
            query = sql_file("place", beside=__file__)
            yield from connection.sql(
                query.format(trace_sessions=sql_file("judgement/trace_sessions"))
            ).to_arrow_reader()


def _judge(run: Run, spans: Batches) -> Batches:
    task = TaskContext.get()
    assert task
    judge_bucket(run, task.partitionId(), spans)
    yield from ()
