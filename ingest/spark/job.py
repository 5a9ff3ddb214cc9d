"""The driver's side of a run. The store is open only for a moment at a time, so that others can use it meanwhile."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tracemelon.ingest.loading import LoadReport, Source, sources_in
from tracemelon.ingest.spark.bucket import FOR_THE_STORE_ALONE, LASTING
from tracemelon.ingest.spark.reading import Piece, stage_earlier_spans, stage_files
from tracemelon.ingest.spark.run import Run, default_folder, new_run
from tracemelon.ingest.spark.session import plain_spark_errors
from tracemelon.ingest.store.interface import Handover, Loan, Merged, Staged
from tracemelon.ingest.store.opening import open_store
from tracemelon.ingest.store.paths import scratch_folder, work_lock
from tracemelon.queries.errors import UserError
from tracemelon.queries.judgement.tables import RESULT_TABLES

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

AnyPath = str | PathLike[str]


class SparkReport(LoadReport):
    folder: Path | None = None  # this run's Parquet; None when there was nothing to judge


def ingest_on_spark(
    spark: "SparkSession", paths: Iterable[AnyPath], store: AnyPath, folder: AnyPath | None = None
) -> SparkReport:
    """Loads files and folders into the store at `store`, and judges their sessions by its policy.

    Every machine must have `paths` and `folder` at the same place. Spans and results go to a new folder of Parquet
    files in `folder`, by default that of an earlier run or else one beside the store. The store takes all the
    results, and the spans of the sessions that are worth reviewing. Sessions that an upgrade or a new policy left out
    of date are judged again too.

    What could not be read is in the report's `problems`. Anything else raises UserError, and stores nothing.
    """
    store = Path(store).resolve()
    with open_store(store) as opened:
        shared = Path(folder).resolve() if folder else default_folder(opened)
        policy_source, loaded = opened.policy_source(), opened.loaded_files()
    with _alone(store), plain_spark_errors(), new_run(shared, policy_source) as run:
        for name in ("unpacked", "pieces", "named"):
            run.make(name)
        files = stage_files(spark, run, _sources(paths), store, loaded)
        lent, loan = _borrow(store, run)
        earlier = stage_earlier_spans(spark, run, lent, loan.files)
        counts = _judge(spark, run, earlier, files.pieces, even_if_none_is_new=loan.is_outdated)
        if not run.folder.exists():
            with open_store(store) as opened:
                opened.merge(Staged([], run.judged_by, files.whole))
            return SparkReport(files.reports, counts)
        verdicts = _hand_over(store, run, files.whole).verdicts
        return SparkReport(files.reports, replace(counts, verdicts=verdicts), run.folder)


@contextmanager
def _alone(store: Path) -> Iterator[None]:
    """Two runs at once could each judge a session without the other's spans."""
    try:
        held = work_lock(store, "spark").acquire(blocking=False)
    except TimeoutError:
        raise UserError(f"Another Spark run is loading into {store}. Try again when it has finished.") from None
    with held:
        yield


def _sources(paths: Iterable[AnyPath]) -> list[Source]:
    """Executors work in other folders, so they need whole paths."""
    return [Source(source.path.absolute(), source.name) for source in sources_in(map(Path, paths))]


def _borrow(store: Path, run: Run) -> tuple[list[Path], Loan]:
    """The files with the earlier spans of the sessions that this run judges."""
    with open_store(store) as opened, scratch_folder(store) as scratch:
        shutil.copytree(run.work / "named", scratch / "named")
        loan = opened.lend(Handover(str(scratch), run.judged_by))
        shutil.copyfile(scratch / "elsewhere.parquet", run.work / "elsewhere.parquet")
        lent = run.make("lent")
        return [shutil.copyfile(file, lent / file.name) for file in sorted(scratch.glob("lent/*.records"))], loan


def _judge(
    spark: "SparkSession", run: Run, earlier: list[Piece], new: list[Piece], even_if_none_is_new: bool
) -> Merged:
    """Counts what is new. The run's folder appears if there was anything to judge."""
    from tracemelon.ingest.spark.shuffling import count_from, judge_in_buckets, placed_spans  # imports pyspark

    pieces = earlier + new
    if not pieces:
        return Merged()
    with placed_spans(spark, pieces) as placed:
        spans, logs = count_from(placed, len(earlier))
        if spans or logs or even_if_none_is_new:
            for name in ("", *LASTING, *FOR_THE_STORE_ALONE):
                run.make(f"out/{name}")
            judge_in_buckets(spark, run, pieces, placed)
            for name in FOR_THE_STORE_ALONE:
                (run.work / "out" / name).rename(run.work / name)
            (run.work / "out").rename(run.folder)
    return Merged(spans, logs, repeated=sum(piece.records for piece in new) - spans - logs)


def _hand_over(store: Path, run: Run, whole_files: list[str]) -> Merged:
    """If this fails the run's folder stays, since a server that stopped answering may have taken it all the same."""
    with scratch_folder(store) as scratch:
        for folder in (*(run.folder / name for name in RESULT_TABLES), *(run.work / n for n in FOR_THE_STORE_ALONE)):
            shutil.copytree(folder, scratch / folder.name)
        with open_store(store) as opened:
            return opened.adopt(Handover(str(scratch), run.judged_by, whole_files))
