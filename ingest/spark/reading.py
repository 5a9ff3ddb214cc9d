"""Executors cut files into parts, and stage those and the store's earlier spans as pieces on shared storage."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate, groupby
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec
import pyarrow.parquet as pq

from tracemelon.ingest.loading import FileReport, Source, add_shares, digest_of, read_parts
from tracemelon.ingest.readers import Part, Problem, split
from tracemelon.ingest.spark.run import Run, publish
from tracemelon.ingest.staging import stage
from tracemelon.ingest.store.elsewhere import spans_in
from tracemelon.ingest.store.merging import named_by
from tracemelon.queries.database import connect, parquet_files, quoted
from tracemelon.queries.policy.parse import parse_policy
from tracemelon.queries.span import Span

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

TaskT = TypeVar("TaskT")
ResultT = TypeVar("ResultT")

_MOST_BYTES_PER_PIECE = 64 * 2**20  # a piece is held in memory until it is written
_TASKS_PER_CORE = 16
_FEWEST_CORES = 16  # executors may still be starting when we count them


class Piece(msgspec.Struct, frozen=True):
    path: Path  # without its suffix; see staging.py
    records: int
    was_in_store: bool = False


class Files(msgspec.Struct, frozen=True):
    reports: list[FileReport]
    pieces: list[Piece]
    whole: list[str]  # digests of the new files that were read without a problem


def stage_files(spark: "SparkSession", run: Run, sources: Sequence[Source], store: Path, loaded: set[str]) -> Files:
    reports = [FileReport(source.name) for source in sources]
    digests: dict[int, str] = {}
    parts: list[tuple[int, Part]] = []
    for place, (digest, cuts) in enumerate(_spread(spark, partial(_split, run, store, loaded), sources)):
        reports[place].was_loaded_before = digest in loaded
        reports[place].problems += [cut for cut in cuts if isinstance(cut, Problem)]
        parts += [(place, cut) for cut in cuts if isinstance(cut, Part)]
        if digest and digest not in loaded:
            digests[place] = digest

    pieces = []
    tasks = list(enumerate(_grouped(parts, spark.sparkContext.defaultParallelism)))
    for piece, shares in _spread(spark, partial(_stage_parts, run), tasks):
        pieces += [piece] if piece.records else []
        add_shares(reports, shares)
    return Files(reports, pieces, [digest for place, digest in digests.items() if not reports[place].problems])


def stage_earlier_spans(spark: "SparkSession", run: Run, lent: Sequence[Path], elsewhere: Sequence[str]) -> list[Piece]:
    """`lent` came out of the store. Of the files `elsewhere`, only the traces that the store listed are wanted."""
    files = [*((str(file), True) for file in lent), *((file, False) for file in elsewhere)]
    return [piece for piece in _spread(spark, partial(_stage_earlier, run), list(enumerate(files))) if piece.records]


def _spread(spark: "SparkSession", work: Callable[[TaskT], ResultT], tasks: Sequence[TaskT]) -> list[ResultT]:
    """Results in order."""
    context = spark.sparkContext
    slices = min(len(tasks), _TASKS_PER_CORE * max(context.defaultParallelism, _FEWEST_CORES))
    return context.parallelize(tasks, slices).map(work).collect() if tasks else []


def _grouped(parts: list[tuple[int, Part]], cores: int) -> list[list[tuple[int, Part]]]:
    """Small files travel together, but not so many that a core is left idle."""
    sizes = [part.decoded_size for _, part in parts]
    most = min(_MOST_BYTES_PER_PIECE, sum(sizes) // cores + 1)
    groups = groupby(zip(parts, accumulate(sizes, initial=0), strict=False), lambda placed: placed[1] // most)
    return [[part for part, _ in group] for _, group in groups]


def _split(run: Run, store: Path, loaded: set[str], source: Source) -> tuple[str | None, list[Part | Problem]]:
    with run.task():
        if source.path.is_fifo():
            return None, [Problem(source.name, None, "Spark cannot read a pipe; save it to a file first")]
        if isinstance(digest := digest_of(source, store), Problem):
            return None, [digest]
        return digest, [] if digest in loaded else list(split(source.path, run.work / "unpacked", source.name))


def _stage_parts(run: Run, task: tuple[int, list[tuple[int, Part]]]) -> tuple[Piece, dict[int, FileReport]]:
    number, parts = task
    shares: dict[int, FileReport] = {}
    piece = _stage(run, read_parts(parts, shares), f"new{number}")
    if piece.records:
        named = named_by(f"FROM {parquet_files([piece.path.with_suffix('.normal')])}")
        with run.task() as local, connect(threads=1) as connection:
            connection.execute(f"COPY ({named}) TO {quoted(local / 'named.parquet')}")
            publish(local / "named.parquet", run.work / "named" / f"{number}.parquet")
    return piece, shares


def _stage_earlier(run: Run, task: tuple[int, tuple[str, bool]]) -> Piece:
    number, (file, was_in_store) = task
    trace_ids = None
    if not was_in_store:
        listed = pq.read_table(run.work / "elsewhere.parquet", filters=[("file", "=", file)])
        trace_ids = listed["trace_id"].to_pylist()
    return _stage(run, spans_in(file, trace_ids), f"earlier{number}", was_in_store)


def _stage(run: Run, spans: Iterable[Span], name: str, was_in_store: bool = False) -> Piece:
    path = run.work / "pieces" / name
    with run.task() as local:
        if not stage(spans, parse_policy(run.policy_source), local / name):
            return Piece(path, 0)
        for file in local.iterdir():
            publish(file, path.with_name(file.name))
        return Piece(path, pq.read_metadata(local / f"{name}.records").num_rows, was_in_store)
