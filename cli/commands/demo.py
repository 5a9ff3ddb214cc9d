from pathlib import Path

import click

from tracemelon.cli.commands.serve import run
from tracemelon.ingest.store.paths import default_store
from tracemelon.sample_traces import DUMPS, POLICY


@click.command()
@click.option("--host", default="127.0.0.1")
@click.option("--port", default=8501)
@click.option("--no-browser", is_flag=True)
@click.option("--db", "store_path", type=click.Path(dir_okay=False, path_type=Path))
def demo(host: str, port: int, no_browser: bool, store_path: Path | None) -> None:
    """Open the dashboard on the sample traces."""
    run([DUMPS], POLICY, host, port, store_path or default_store("demo"))
