"""Options that several commands share."""

from pathlib import Path

import click

from tracemelon.ingest.store.paths import default_store

store_option = click.option(
    "--db",
    "store_path",
    type=click.Path(dir_okay=False, path_type=Path),
    envvar="TRACEMELON_DB",
    default=default_store,
    help="The store.  [default: $TRACEMELON_DB, else traces.duckdb in your data folder]",
)
policy_option = click.option(
    "--policy",
    "policy_path",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A policy file to store and judge by.",
)
