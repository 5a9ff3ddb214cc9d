import sys
from pathlib import Path

import click

from tracemelon.cli.options import store_option


@click.command()
@click.argument("query")
@click.option("--format", "output_format", type=click.Choice(["table", "json", "csv", "parquet"]), default="table")
@store_option
def sql(query: str, output_format: str, store_path: Path) -> None:
    """Run one read-only SQL query over the views.

    \b
    Example:
      tracemelon sql "SELECT verdict, count(*) FROM sessions GROUP BY ALL"
    """
    from tracemelon.cli.tables import WRITERS
    from tracemelon.ingest.store.opening import open_store

    if output_format == "parquet" and sys.stdout.isatty():
        raise click.UsageError("Parquet is binary; send it to a file with > FILE.")
    with open_store(store_path, read_only=True) as store:
        rows = store.query(query)
    WRITERS[output_format](rows, sys.stdout.buffer)
