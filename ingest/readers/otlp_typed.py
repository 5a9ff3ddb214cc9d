"""The quick way through OTLP/JSON traces that are written much as the specification says.

The structs refuse whatever they do not know, so any other spelling goes to the tolerant reader in `documents` instead
of being lost. Both give the same spans.
"""

from typing import Annotated, Any

import msgspec

from tracemelon.ingest.readers.ids import SPAN_DIGITS, TRACE_DIGITS, read_id, read_span_ids
from tracemelon.ingest.readers.scalars import check_depth, finite, read_kind, read_status
from tracemelon.ingest.readers.times import MAX_TIME_NS
from tracemelon.queries.span import Attributes, Event, Link, Scope, Span

_Time = Annotated[int, msgspec.Meta(ge=0, le=MAX_TIME_NS)]


class _Message(msgspec.Struct, rename="camel", forbid_unknown_fields=True, gc=False):
    pass


class _Value(_Message):
    string_value: str | None = None
    int_value: int | None = None
    double_value: float | None = None
    bool_value: bool | None = None
    array_value: "_Array | None" = None
    kvlist_value: "_Pairs | None" = None
    bytes_value: str | None = None


class _Array(_Message):
    values: tuple[_Value, ...] = ()


class _Pair(_Message):
    key: str
    value: _Value


class _Pairs(_Message):
    values: tuple[_Pair, ...] = ()


class _Attributed(_Message):
    attributes: tuple[_Pair, ...] = ()
    dropped_attributes_count: Any = None


class _Event(_Attributed):
    time_unix_nano: _Time = 0
    name: str = ""


class _Link(_Attributed):
    trace_id: str = ""
    span_id: str = ""
    trace_state: str | None = None
    flags: Any = None


class _Status(_Message):
    code: int | str = 0
    message: str | None = None


class _Span(_Attributed):
    trace_id: str = ""
    span_id: str = ""
    parent_span_id: str | None = None
    trace_state: str | None = None
    flags: Any = None
    name: str = ""
    kind: int | str = 0
    start_time_unix_nano: _Time = 0
    end_time_unix_nano: _Time = 0
    events: tuple[_Event, ...] = ()
    dropped_events_count: Any = None
    links: tuple[_Link, ...] = ()
    dropped_links_count: Any = None
    status: _Status = msgspec.field(default_factory=_Status)


class _Scope(_Attributed):
    name: str | None = None
    version: str | None = None


class _ScopeSpans(_Message):
    scope: _Scope = msgspec.field(default_factory=_Scope)
    spans: tuple[_Span, ...] = ()
    schema_url: Any = None


class _ResourceSpans(_Message):
    resource: _Attributed = msgspec.field(default_factory=_Attributed)
    scope_spans: tuple[_ScopeSpans, ...] = ()
    schema_url: Any = None


class Request(_Message):
    resource_spans: tuple[_ResourceSpans, ...]


DECODER = msgspec.json.Decoder(Request, strict=False)  # not strict: 64-bit integers come as text


def read_typed(request: Request) -> list[Span]:
    """Every span of the request. Raises Unreadable if any one of them is."""
    spans: list[Span] = []
    for by_resource in request.resource_spans:
        resource = _attributes(by_resource.resource.attributes)
        for by_scope in by_resource.scope_spans:
            given = by_scope.scope
            scope = Scope(given.name or None, given.version or None, _attributes(given.attributes))
            spans += [_span(span, resource, scope) for span in by_scope.spans]
    return spans


def _span(span: _Span, resource: Attributes, scope: Scope) -> Span:
    trace_id, span_id = read_span_ids(span.trace_id, span.span_id, span.name)
    return Span(
        trace_id,
        span_id,
        read_id(span.parent_span_id, SPAN_DIGITS) or None,
        span.name,
        read_kind(span.kind),
        span.start_time_unix_nano or None,
        span.end_time_unix_nano or None,
        read_status(span.status.code),
        span.status.message or None,
        _attributes(span.attributes),
        [_event(event) for event in span.events] if span.events else [],
        [_link(link) for link in span.links] if span.links else [],
        resource,
        scope,
        span.trace_state or None,
    )


def _event(event: _Event) -> Event:
    return Event(event.name, event.time_unix_nano or None, _attributes(event.attributes))


def _link(link: _Link) -> Link:
    trace_id, span_id = read_id(link.trace_id, TRACE_DIGITS), read_id(link.span_id, SPAN_DIGITS)
    return Link(trace_id, span_id, link.trace_state or None, _attributes(link.attributes))


def _attributes(pairs: tuple[_Pair, ...], depth: int = 0) -> Attributes:
    return {pair.key: pair.value.string_value or _value(pair.value, depth) for pair in pairs}


def _value(value: _Value, depth: int) -> Any:
    if value.int_value is not None:
        return value.int_value
    if value.array_value is not None:
        check_depth(depth)
        return [item.string_value or _value(item, depth + 1) for item in value.array_value.values]
    if value.bool_value is not None:
        return value.bool_value
    if value.double_value is not None:
        return finite(value.double_value)
    if value.kvlist_value is not None:
        check_depth(depth)
        return _attributes(value.kvlist_value.values, depth + 1)
    return value.string_value if value.bytes_value is None else value.bytes_value
