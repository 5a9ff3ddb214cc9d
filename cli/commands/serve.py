from collections.abc import Sequence
from pathlib import Path

import click

from tracemelon.cli.options import policy_option, store_option


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path, readable=False))
@policy_option
@click.option("--host", default="127.0.0.1")
@click.option("--port", default=4318)
@click.option("--no-browser", is_flag=True)
@store_option
def serve(
    paths: Sequence[Path], policy_path: Path | None, host: str, port: int, no_browser: bool, store_path: Path
) -> None:
    """Open the dashboard."""
    run(paths, policy_path, host, port, store_path)


def run(paths: Sequence[Path], policy_path: Path | None, host: str, port: int, store_path: Path) -> None:
    from contextlib import closing

    from tracemelon.cli.loading import load_paths, use_policy
    from tracemelon.cli.terminal import say
    from tracemelon.dashboard.server import serving
    from tracemelon.dashboard.server.listening import listen, local_url
    from tracemelon.ingest.store.local import LocalStore

    store_path.parent.mkdir(parents=True, exist_ok=True)
    with listen(host, port) as listener, closing(LocalStore(store_path)) as store:
        use_policy(store, policy_path)
        load_paths(store, paths)
        say(f"Dashboard: {local_url(listener)}")
        serving.serve(store, listener)
