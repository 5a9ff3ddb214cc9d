"""Puts the server together, and runs it."""

import socket
from collections.abc import Callable, Collection, Sequence
from contextlib import nullcontext
from pathlib import Path

import uvicorn
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from tracemelon.dashboard.server.access import HEALTH_ROUTE, Guard
from tracemelon.dashboard.server.current import use_store
from tracemelon.dashboard.server.listening import is_loopback, local_url
from tracemelon.dashboard.server.pages import pages
from tracemelon.dashboard.server.store_route import store_routes
from tracemelon.dashboard.server.tokens import new_token
from tracemelon.ingest.receiver.inbox import Inbox
from tracemelon.ingest.receiver.otlp import Receiver
from tracemelon.ingest.receiver.watching import Watcher
from tracemelon.ingest.store.local import LocalStore
from tracemelon.ingest.store.remote import Address, published

_SECONDS_TO_FINISH_REQUESTS = 3


def serve(
    store: LocalStore,
    listener: socket.socket,
    token: str | None,
    other_hosts: Collection[str],
    watched: Sequence[Path],
    on_ready: Callable[[str | None], None],
) -> None:
    """Runs until Ctrl-C. Beyond loopback there is always a token; `on_ready` is told the one in force."""
    hosts = None
    if is_loopback(listener):
        hosts = {"localhost", "127.0.0.1", "::1", listener.getsockname()[0], *map(str.lower, other_hosts)}
    else:
        token = token or new_token()

    use_store(store)
    inbox, address = Inbox(store), Address(local_url(listener), new_token())

    async def health(request: Request) -> Response:
        return PlainTextResponse("cannot store spans", 503) if inbox.trouble else PlainTextResponse("ok")

    routes = [Route(HEALTH_ROUTE, health), *Receiver(inbox).routes(), *store_routes(store, inbox, address.token)]
    config = uvicorn.Config(
        Guard(pages(routes), hosts, token),
        log_level="warning",
        server_header=False,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH_REQUESTS,
        timeout_keep_alive=120,  # longer than exporters and proxies keep theirs, so none is closed under a request
        ws_per_message_deflate=False,
    )
    following = Watcher(store, watched).following() if watched else nullcontext()
    with inbox.merging(), following, published(store.path, address):
        on_ready(token)
        uvicorn.Server(config).run([listener])
