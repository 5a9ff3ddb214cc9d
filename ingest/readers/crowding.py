"""Counts a request's items before it is parsed: two bytes that hold an empty span take hundreds in memory."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from opentelemetry.proto.logs.v1.logs_pb2 import LogsData
from opentelemetry.proto.trace.v1.trace_pb2 import TracesData

from tracemelon.ingest.readers.problem import Unreadable
from tracemelon.ingest.readers.wire import BYTES, Signal, fields

_CONTROL_BYTES = bytes(range(32))


def has_more_items(body: bytes, signal: Signal, protobuf: bool, limit: int) -> bool:
    """Items are JSON's lists and objects, also those inside its strings, or protobuf's messages."""
    if not protobuf:
        return body.count(b"{") + body.count(b"[") > limit
    # A small message has a control byte for its length, so counting those spares nearly every request the slow walk.
    if len(body) - len(body.translate(None, _CONTROL_BYTES)) <= limit:
        return False
    messages = _messages(body, 0, len(body), (LogsData if signal == "logs" else TracesData).DESCRIPTOR)
    try:
        return any(islice(messages, limit, None))
    except (Unreadable, RecursionError):
        return True  # full of items, and damaged before they could be counted


def _messages(body: bytes, start: int, end: int, descriptor: Any) -> Iterator[Any]:
    for field in fields(body, start, end):
        described = descriptor.fields_by_number.get(field.number)
        if described and described.message_type and field.wire_type == BYTES:
            yield described
            yield from _messages(body, field.payload, field.end, described.message_type)
