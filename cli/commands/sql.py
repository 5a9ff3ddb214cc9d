import sys
from pathlib import Path

import click

from tracemelon.cli.options import store_option
from tracemelon.ingest.store.paths import require_store


@click.command()
@click.argument("query")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "json", "csv", "parquet"]),
    default="table",
    show_default=True,
)
@store_option
def sql(query: str, output_format: str, store_path: Path) -> None:
    """Run one read-only SQL query over the views. A QUERY of - is read from standard input.

    SHOW TABLES lists the views, and DESCRIBE sessions a view's columns. Times are UTC.

    \b
    Example:
      tracemelon sql "SELECT verdict, count(*) FROM sessions GROUP BY ALL"
    """
    from tracemelon.cli.tables import WRITERS
    from tracemelon.cli.terminal import say
    from tracemelon.ingest.store.opening import open_store
    from tracemelon.queries.review.elsewhere import outdated_notice

    if output_format == "parquet" and sys.stdout.isatty():
        raise click.UsageError("Parquet is binary; send it to a file with > FILE.")
    require_store(store_path)
    text = sys.stdin.buffer.read() if query == "-" else query.encode(errors="surrogateescape")
    with open_store(store_path, read_only=True) as store:
        rows = store.query(text.decode("utf-8-sig", errors="replace"))
        if notice := outdated_notice(store):
            say(notice)
    WRITERS[output_format](rows, sys.stdout.buffer)
