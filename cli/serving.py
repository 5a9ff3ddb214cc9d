"""Opening the dashboard, as `serve` and `demo` both do."""

import logging
import signal
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from socket import socket
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import urlencode

import click

from tracemelon.cli.terminal import say

if TYPE_CHECKING:
    from tracemelon.ingest.store.local import LocalStore

CommandT = TypeVar("CommandT", bound=Callable[..., None])

PORT = click.IntRange(0, 65535)


def server_options(command: CommandT) -> CommandT:
    options = (
        click.option("--host", default="127.0.0.1", show_default=True, help="Any other address needs a token."),
        click.option(
            "--token",
            envvar="TRACEMELON_TOKEN",
            show_envvar=True,
            help="The secret that viewers and senders must give. Beyond loopback, one is made if none is set.",
        ),
        click.option(
            "--allow-host",
            "other_hosts",
            multiple=True,
            metavar="NAME",
            help="A name besides localhost to answer to on loopback, such as a proxy's.",
        ),
        click.option("--no-browser", is_flag=True, help="Do not open a browser."),
    )
    for option in reversed(options):
        command = option(command)
    return command


def run_server(
    store: "LocalStore",
    listener: socket,
    token: str | None,
    other_hosts: Sequence[str],
    no_browser: bool,
    watched: Sequence[Path] = (),
) -> None:
    from tracemelon.dashboard.server.listening import local_url
    from tracemelon.dashboard.server.serving import serve

    def announce(token_in_force: str | None) -> None:
        url = local_url(listener)
        link = f"{url}/?{urlencode({'token': token_in_force})}" if token_in_force else url
        is_generated = token_in_force and not token  # a token of the user's own stays out of the logs
        say(f"Store:     {store.path}")
        say(f"Receiver:  {url}/v1/traces and /v1/logs (OTLP/HTTP)")
        if is_generated:
            say(f"Token:     {token_in_force} (new at each start; set TRACEMELON_TOKEN to keep one)")
        say(f"Dashboard: {link if is_generated else url}")
        say("Press Ctrl-C to stop.")
        if not no_browser:
            threading.Thread(target=click.launch, args=(link,), daemon=True).start()

    logging.getLogger("tracemelon").addHandler(_Saying())
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that `docker stop` also closes the store
    with suppress(KeyboardInterrupt):
        serve(store, listener, token or None, other_hosts, watched, announce)


class _Saying(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(self.format(record))
