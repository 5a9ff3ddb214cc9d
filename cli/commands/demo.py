from pathlib import Path

import click

from tracemelon.cli.serving import PORT, run_server, server_options
from tracemelon.ingest.store.paths import default_store
from tracemelon.queries.errors import UserError
from tracemelon.sample_traces import DUMPS, POLICY

_USUAL_PORT = 8501


@click.command()
@click.option("--port", type=PORT, help=f"[default: {_USUAL_PORT}, else a free one]")
@server_options
@click.option(
    "--db",
    "store_path",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A new store, or an earlier demo's. $TRACEMELON_DB is not used.  [default: demo.duckdb in your data folder]",
)
def demo(
    port: int | None,
    host: str,
    token: str | None,
    other_hosts: tuple[str, ...],
    no_browser: bool,
    store_path: Path | None,
) -> None:
    """Open the dashboard on the sample traces, in a store of their own.

    \b
    Example:
      tracemelon demo
    """
    from tracemelon.cli.loading import load_paths, policy_text, say_summary, use_policy
    from tracemelon.dashboard.server.listening import listen
    from tracemelon.ingest.store.opening import own_store

    listener = listen(host, _USUAL_PORT if port is None else port, or_any_port=port is None)
    with listener, own_store(store_path or default_store("demo")) as store:
        in_use = store.policy_source() or store.query("SELECT 1 FROM records LIMIT 1").num_rows
        if store_path and in_use and store.policy_source() != policy_text(POLICY):
            raise UserError(
                f"{store_path} has traces or a policy of its own, so the samples were not added. "
                "Open it with `tracemelon serve`, or leave out --db."
            )
        use_policy(store, POLICY)
        if (report := load_paths(store, [DUMPS])).merged.new_spans:
            say_summary(report)
        run_server(store, listener, token, other_hosts, no_browser)
