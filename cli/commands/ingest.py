import sys
from collections.abc import Sequence
from pathlib import Path

import click

from tracemelon.cli.options import policy_option, store_option
from tracemelon.cli.terminal import say

spark_option = click.option("--spark", "master", metavar="MASTER", help="Work on Spark: spark://host:7077, local[*], …")
spark_folder_option = click.option(
    "--spark-folder",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="TRACEMELON_SPARK_FOLDER",
    help="Where Spark writes Parquet. Every machine must have it at this path.  "
    "[default: $TRACEMELON_SPARK_FOLDER, else that of an earlier run, else beside the store]",
)


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path, readable=False))
@policy_option
@spark_option
@spark_folder_option
@store_option
def ingest(
    paths: tuple[Path, ...], policy_path: Path | None, master: str | None, spark_folder: Path | None, store_path: Path
) -> None:
    """Load trace files, folders or - (standard input), and judge their sessions.

    Exits 1 if something was refused; the rest is stored. With --spark and no path, it judges again the sessions that
    an upgrade left out of date.

    \b
    Example:
      tracemelon ingest traces/ today.jsonl.gz
      tracemelon ingest --spark spark://host:7077 --spark-folder /mnt/shared/melon /mnt/shared/traces
    """
    from tracemelon.cli.loading import load_paths, say_summary, use_policy
    from tracemelon.ingest.store.opening import open_store
    from tracemelon.ingest.workers import collect_garbage_rarely

    if master is not None:
        sys.exit(0 if load_on_spark(master, paths, policy_path, spark_folder, store_path) else 1)
    if click.get_current_context().get_parameter_source("spark_folder") is click.core.ParameterSource.COMMANDLINE:
        raise click.UsageError("--spark-folder needs --spark MASTER.")
    if not paths:
        raise click.UsageError("Missing argument 'PATHS...'.")
    collect_garbage_rarely()
    with open_store(store_path) as store:
        use_policy(store, policy_path)
        report = load_paths(store, paths)
    say_summary(report)
    sys.exit(1 if report.problems else 0)


def load_on_spark(
    master: str, paths: Sequence[Path], policy_path: Path | None, folder: Path | None, store_path: Path
) -> bool:
    """Whether nothing was refused."""
    from tracemelon.cli.loading import policy_text, say_problems, say_summary
    from tracemelon.ingest.spark import ingest_on_spark, spark_session
    from tracemelon.ingest.store.opening import open_store

    if Path("-") in paths:
        raise click.UsageError("Spark cannot read standard input. Save it to a file that every machine can see.")
    source = policy_text(policy_path) if policy_path else None
    with spark_session(master) as spark:  # first, so that the policy stays as it is if Spark cannot start
        with open_store(store_path) as store:
            if source is not None and source != store.policy_source():
                store.apply_policy(source, spark_follows=True)
        report = ingest_on_spark(spark, paths, store_path, folder)
    say_problems(report)
    say_summary(report)
    if report.folder:
        say(f"Their spans and results are in {report.folder}. The store needs that folder: keep it where it is.")
    elif not paths:
        say("No session was left for Spark to judge.")
    return not report.problems
