import sys
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tracemelon.cli.moments import moment
from tracemelon.cli.options import store_option
from tracemelon.cli.terminal import say
from tracemelon.dashboard.ui.formats import counted
from tracemelon.ingest.store.paths import require_store, size_on_disk
from tracemelon.queries.errors import UserError

if TYPE_CHECKING:
    from tracemelon.ingest.store.interface import Pruned


@click.command()
@click.option("--before", type=moment, required=True, help="A date or time (UTC unless it says), or days ago: 90d.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@store_option
def prune(before: datetime, yes: bool, store_path: Path) -> None:
    """Delete the sessions that ended before a date, and give their disk space back.

    Their reviews go with them, and so do old traces that are no session.

    \b
    Example:
      tracemelon prune --before 2026-09-01
    """
    from tracemelon.ingest.store.copying import count_expired
    from tracemelon.ingest.store.opening import open_store

    require_store(store_path)
    with open_store(store_path, read_only=True) as store:  # not held while the user makes up their mind
        expired = count_expired(store, before)
        sessions = store.query("SELECT count(*) FROM sessions")[0][0].as_py()
    when = f"{before:%Y-%m-%d %H:%M} UTC"
    if not expired.spans:
        say(f"Nothing ended before {when}.")
        return
    say(f"Ended before {when}: {_amounts(expired)}. That leaves {counted(sessions - expired.sessions, 'session')}.")
    if not yes:
        if not sys.stdin.isatty():
            raise UserError("Nothing was deleted, because there is no terminal to ask on. Add --yes to delete them.")
        click.confirm("Delete them for good?", abort=True, err=True)

    size = size_on_disk(store_path)
    with open_store(store_path) as store:
        pruned = store.prune(before)
    say(f"Deleted {_amounts(pruned)}.")
    if pruned.spans_elsewhere:
        say("Spark's Parquet files still hold their spans. Delete the folder of a run once no session needs it.")
    say(f"The store went from {size / 1e6:,.1f} MB to {size_on_disk(store_path) / 1e6:,.1f} MB.")


def _amounts(pruned: "Pruned") -> str:
    traces = f" and {counted(pruned.other_traces, 'other trace')}" if pruned.other_traces else ""
    reviews = f", {counted(pruned.reviews, 'review')}" if pruned.reviews else ""
    return f"{counted(pruned.sessions, 'session')}{traces} ({counted(pruned.spans, 'span')}{reviews})"
