"""The route by which other commands use the store while the server has it open."""

import logging
from functools import partial

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from tracemelon.dashboard.server.tokens import bearer_token, is_same_secret
from tracemelon.ingest.receiver.inbox import Inbox
from tracemelon.ingest.store.interface import Store
from tracemelon.ingest.store.remote import METHODS, ROUTE, Reply, answer
from tracemelon.queries.errors import UserError

_READS_SPANS = ("query", "prune", "copy_to", "lend")  # these must see all that the receiver has acknowledged

_log = logging.getLogger(__name__)


def store_routes(store: Store, inbox: Inbox, token: str) -> list[Route]:
    """The token is this route's own: the dashboard's does not open it."""

    async def endpoint(method: str, request: Request) -> Response:
        if not is_same_secret(bearer_token(request.headers), token):
            return PlainTextResponse("This route is for tracemelon's own commands.", 401)
        return Response(await run_in_threadpool(call, method, await request.body()), media_type="application/msgpack")

    def call(method: str, request: bytes) -> bytes:
        if method in _READS_SPANS:
            inbox.flush()
        reply = Reply(warning=inbox.trouble)
        try:
            reply.value = answer(store, method, request)
        except UserError as error:
            reply.error = str(error)
        except Exception as error:
            _log.exception("A command's request failed.")
            reply.error = f"The server failed: {error}"
        return msgspec.msgpack.encode(reply)

    return [Route(ROUTE + method, partial(endpoint, method), methods=["POST"]) for method in METHODS]
