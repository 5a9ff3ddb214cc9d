"""The OTLP/HTTP endpoints."""

import io
import logging
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

import anyio
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from tracemelon.ingest.limits import MAX_REQUEST_BYTES, MAX_REQUEST_ITEMS, MIB
from tracemelon.ingest.readers import read_request
from tracemelon.ingest.readers.crowding import has_more_items
from tracemelon.ingest.readers.problem import Unreadable
from tracemelon.ingest.readers.unpacking import STREAMS, Allowance, TooLarge, chunks
from tracemelon.ingest.readers.wire import Signal
from tracemelon.ingest.receiver.inbox import Inbox, InboxFullError
from tracemelon.ingest.receiver.replies import JSON, PROTOBUF, failure, media_type, success
from tracemelon.queries.errors import UserError

_MOST_BYTES_IN_MEMORY = 4 * MAX_REQUEST_BYTES
_SECONDS_TO_SEND = 120  # a sender that stalls must not hold its share of that for ever
_TOO_LARGE = f"A request may hold {MAX_REQUEST_BYTES // MIB} MiB, also when decompressed. Send smaller batches."
_TOO_MANY = f"A request may hold {MAX_REQUEST_ITEMS:,} spans, events, attributes and values. Send smaller batches."
_BUSY = "Spans are arriving faster than they can be stored. Send them again shortly."

_log = logging.getLogger(__name__)


class Receiver:
    def __init__(self, inbox: Inbox) -> None:
        self._inbox = inbox
        self._bytes_in_memory = 0
        self._readers = anyio.CapacityLimiter(2)  # one parses while the other waits for the disk

    def routes(self) -> list[Route]:
        return [
            Route("/v1/traces", partial(self._receive, "traces"), methods=["POST"]),
            Route("/v1/logs", partial(self._receive, "logs"), methods=["POST"]),
            # Passed over, as in files, so that an agent which also sends metrics needs only one endpoint.
            Route("/v1/metrics", lambda request: success(request.headers, "traces"), methods=["POST"]),
        ]

    async def _receive(self, signal: Signal, request: Request) -> Response:
        refuse = partial(failure, request.headers)
        if media_type(request.headers) not in (PROTOBUF, JSON):
            return refuse(415, f"The Content-Type must be {PROTOBUF} or {JSON}.")
        try:
            async with self._body(request) as body:
                return await anyio.to_thread.run_sync(self._keep, body, signal, request.headers, limiter=self._readers)
        except HTTPException as refusal:
            return refuse(refusal.status_code, refusal.detail)
        except UserError as error:
            return refuse(400, str(error))
        except InboxFullError:
            return refuse(429, _BUSY)
        except (ClientDisconnect, TimeoutError):
            return refuse(503, "The request did not arrive in full.")
        except Exception as error:  # a sender drops its batch after a 500, and keeps it after a 503
            _log.warning("A request could not be kept: %s", error)
            return refuse(503, f"The request could not be kept: {getattr(error, 'strerror', type(error).__name__)}.")

    @asynccontextmanager
    async def _body(self, request: Request) -> AsyncIterator[bytes]:
        if int(request.headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
            raise HTTPException(413, _TOO_LARGE)
        pieces, size = [], 0
        try:
            with anyio.fail_after(_SECONDS_TO_SEND):
                async for piece in request.stream():
                    pieces.append(piece)
                    size += len(piece)
                    self._bytes_in_memory += len(piece)
                    if size > MAX_REQUEST_BYTES:
                        raise HTTPException(413, _TOO_LARGE)
                    if self._bytes_in_memory > _MOST_BYTES_IN_MEMORY:
                        raise HTTPException(503, _BUSY)
            pieces = [b"".join(pieces)]
            yield pieces[0]
        finally:
            self._bytes_in_memory -= size

    def _keep(self, body: bytes, signal: Signal, headers: Headers) -> Response:
        body = _decompressed(body, headers.get("content-encoding", "").strip().lower())
        protobuf = media_type(headers) == PROTOBUF
        if has_more_items(body, signal, protobuf, MAX_REQUEST_ITEMS):
            raise HTTPException(413, _TOO_MANY)
        spans, problems = read_request(body, signal, protobuf)
        if spans:
            self._inbox.add(body, signal, protobuf)
        return success(headers, signal, len(problems), problems[0].cause if problems else "")


def _decompressed(body: bytes, encoding: str) -> bytes:
    if encoding in ("", "identity") or not body:
        return body
    try:
        if encoding == "deflate":
            return _inflated(body)
        if encoding in ("gzip", "zstd"):
            allowance = Allowance(len(body))
            allowance.left = MAX_REQUEST_BYTES
            return b"".join(chunks(lambda: STREAMS[encoding](io.BytesIO(body)), allowance))
    except TooLarge:
        raise HTTPException(413, _TOO_LARGE) from None
    except (Unreadable, zlib.error):
        raise UserError(f"The request's {encoding} data is cut off or damaged.") from None
    raise HTTPException(415, "The Content-Encoding must be gzip, zstd, deflate or none.")


def _inflated(body: bytes) -> bytes:
    stream = zlib.decompressobj()
    content = stream.decompress(body, MAX_REQUEST_BYTES + 1)
    if len(content) > MAX_REQUEST_BYTES:
        raise HTTPException(413, _TOO_LARGE)
    if not stream.eof:
        raise zlib.error
    return content
