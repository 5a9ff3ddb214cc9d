from pathlib import Path

import click

from tracemelon.cli.options import policy_option, store_option
from tracemelon.cli.serving import PORT, run_server, server_options


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path, readable=False))
@policy_option
@click.option(
    "--watch",
    "watched",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Keep loading the files that grow or appear in a folder.",
)
@click.option("--port", type=PORT, default=4318, show_default=True, help="0 picks a free one.")
@server_options
@store_option
def serve(
    paths: tuple[Path, ...],
    policy_path: Path | None,
    watched: tuple[Path, ...],
    port: int,
    host: str,
    token: str | None,
    other_hosts: tuple[str, ...],
    no_browser: bool,
    store_path: Path,
) -> None:
    """Load any paths, open the dashboard, and receive OTLP/HTTP on its port.

    \b
    Example:
      tracemelon serve traces/ --watch /var/log/otel
    """
    from tracemelon.cli.loading import load_paths, say_summary, use_policy
    from tracemelon.dashboard.server.listening import listen
    from tracemelon.ingest.store.opening import own_store

    with listen(host, port) as listener, own_store(store_path) as store:
        use_policy(store, policy_path)
        if paths:
            say_summary(load_paths(store, paths))
        run_server(store, listener, token, other_hosts, no_browser, watched)
