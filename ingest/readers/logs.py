"""A log record as a span without length, the same from every format."""

from typing import Any

import msgspec
import xxhash

from tracemelon.queries.span import STATUS_UNSET, Attributes, Scope, Span

BODY, SEVERITY_NUMBER, SEVERITY_TEXT = "log.body", "log.severity_number", "log.severity_text"

_CANONICAL = msgspec.json.Encoder(order="sorted")


def log_attributes(attributes: Attributes, body: Any, severity_number: int, severity_text: str) -> Attributes:
    fields = {BODY: body, SEVERITY_NUMBER: severity_number or None, SEVERITY_TEXT: severity_text or None}
    return attributes | {key: value for key, value in fields.items() if value is not None}


def log_span(
    trace_id: str,
    written_in: str,
    event_name: str,
    time_ns: int | None,
    attributes: Attributes,
    resource: Attributes,
    scope: Scope,
) -> Span:
    name = event_name or attributes.get("event.name")
    name = name if isinstance(name, str) else ""
    # The scope is left out because some formats do not record it.
    content = _CANONICAL.encode((trace_id, written_in, name, time_ns, attributes, resource))
    return Span(
        trace_id=trace_id,
        span_id=xxhash.xxh3_64_hexdigest(content),
        parent_span_id=written_in or None,
        name=name,
        kind=0,
        start_ns=time_ns,
        end_ns=time_ns,
        status_code=STATUS_UNSET,
        status_message=None,
        attributes=attributes,
        events=[],
        links=[],
        resource=resource,
        scope=scope,
        is_log=True,
    )
