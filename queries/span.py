"""The raw span: what every reader produces, the store keeps and the normal form reads."""

from typing import Any

import msgspec

# Values are JSON's: str, int, float, bool, None, and lists and dicts of them.
Attributes = dict[str, Any]

STATUS_UNSET, STATUS_OK, STATUS_ERROR = 0, 1, 2
STATUS_NAMES = ("unset", "ok", "error")
KIND_NAMES = ("unspecified", "internal", "server", "client", "producer", "consumer")


class Event(msgspec.Struct, gc=False):
    name: str
    time_ns: int | None
    attributes: Attributes


class Link(msgspec.Struct, gc=False):
    trace_id: str
    span_id: str
    trace_state: str | None
    attributes: Attributes


class Scope(msgspec.Struct, gc=False, omit_defaults=True):
    name: str | None = None
    version: str | None = None
    attributes: Attributes = {}


class Span(msgspec.Struct, gc=False):
    """One span, or one log record.

    Ids are lower-case hex, or as written where they are neither hex nor base64. What was not recorded is None.

    A log record is kept as a span without length: `name` is its event name, `parent_span_id` is the span that it was
    written in, `span_id` is a digest of its content, and `trace_id` is "" when it belongs to no trace. Its body and
    severity are the attributes `log.body`, `log.severity_number` and `log.severity_text`.
    """

    trace_id: str
    span_id: str
    parent_span_id: str | None
    name: str
    kind: int  # an index into KIND_NAMES
    start_ns: int | None
    end_ns: int | None
    status_code: int  # an index into STATUS_NAMES
    status_message: str | None
    attributes: Attributes
    events: list[Event]
    links: list[Link]
    resource: Attributes  # spans of one resource share one dict, and so do those of one scope
    scope: Scope
    trace_state: str | None = None
    is_log: bool = False
