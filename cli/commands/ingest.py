import sys
from pathlib import Path

import click

from tracemelon.cli.options import policy_option, store_option


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@policy_option
@store_option
def ingest(paths: tuple[Path, ...], policy_path: Path | None, store_path: Path) -> None:
    """Load trace files, folders or - (standard input), and judge their sessions.

    Exits 1 if something was refused; the rest is stored.

    \b
    Example:
      tracemelon ingest traces/ today.jsonl.gz
    """
    from tracemelon.cli.loading import load_paths, say_summary, use_policy
    from tracemelon.ingest.store.opening import open_store

    with open_store(store_path) as store:
        use_policy(store, policy_path)
        report = load_paths(store, paths)
    say_summary(report)
    sys.exit(1 if report.problems else 0)
