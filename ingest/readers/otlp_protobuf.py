"""OTLP traces and logs in protobuf."""

import base64
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError, Message
from opentelemetry.proto.common.v1 import common_pb2
from opentelemetry.proto.logs.v1 import logs_pb2
from opentelemetry.proto.resource.v1 import resource_pb2
from opentelemetry.proto.trace.v1 import trace_pb2

from tracemelon.ingest.readers.ids import SPAN_DIGITS, TRACE_DIGITS, read_id, read_span_ids
from tracemelon.ingest.readers.logs import log_attributes, log_span
from tracemelon.ingest.readers.problem import Metrics, Outcome, Unreadable
from tracemelon.ingest.readers.scalars import finite, read_kind, read_status
from tracemelon.ingest.readers.times import checked_time
from tracemelon.ingest.readers.wire import Signal, damaged, signal_of
from tracemelon.queries.span import Attributes, Event, Link, Scope, Span


def read_protobuf(data: bytes, signal: Signal | None = None) -> Iterator[Outcome]:
    """One outcome for each record of a request. Raises Unreadable if the request cannot be decoded."""
    match signal or signal_of(data):
        case "traces":
            for spans in _parse(trace_pb2.TracesData, data).resource_spans:
                resource = _attributes(spans.resource.attributes)
                for scoped in spans.scope_spans:
                    yield from _each(_span, scoped.spans, resource, scoped.scope)
        case "logs":
            for logs in _parse(logs_pb2.LogsData, data).resource_logs:
                resource = _attributes(logs.resource.attributes)
                for scoped in logs.scope_logs:
                    yield from _each(_log, scoped.log_records, resource, scoped.scope)
        case "metrics":
            yield Metrics("metrics")


def _each(
    read: Callable[[Any, Attributes, Scope], Span],
    records: Any,
    resource: Attributes,
    given: common_pb2.InstrumentationScope,
) -> Iterator[Outcome]:
    scope = Scope(given.name or None, given.version or None, _attributes(given.attributes))
    for record in records:
        try:
            yield read(record, resource, scope)
        except Unreadable as error:
            yield error.with_traceback(None)


def _span(span: trace_pb2.Span, resource: Attributes, scope: Scope) -> Span:
    name, status = span.name, span.status
    trace_id, span_id = read_span_ids(span.trace_id, span.span_id, name)
    return Span(
        trace_id,
        span_id,
        read_id(span.parent_span_id, SPAN_DIGITS) or None,
        name,
        read_kind(span.kind),
        checked_time(span.start_time_unix_nano),
        checked_time(span.end_time_unix_nano),
        read_status(status.code),
        status.message or None,
        _attributes(span.attributes),
        [_event(event) for event in events[:]] if (events := span.events) else [],
        [_link(link) for link in links[:]] if (links := span.links) else [],
        resource,
        scope,
        span.trace_state or None,
    )


def _event(event: trace_pb2.Span.Event) -> Event:
    return Event(event.name, checked_time(event.time_unix_nano), _attributes(event.attributes))


def _link(link: trace_pb2.Span.Link) -> Link:
    trace_id, span_id = read_id(link.trace_id, TRACE_DIGITS), read_id(link.span_id, SPAN_DIGITS)
    return Link(trace_id, span_id, link.trace_state or None, _attributes(link.attributes))


def _log(record: logs_pb2.LogRecord, resource: Attributes, scope: Scope) -> Span:
    attributes = _attributes(record.attributes)
    return log_span(
        read_id(record.trace_id, TRACE_DIGITS),
        read_id(record.span_id, SPAN_DIGITS),
        record.event_name,
        checked_time(record.time_unix_nano or record.observed_time_unix_nano),
        log_attributes(attributes, _value(record.body), record.severity_number, record.severity_text),
        resource,
        scope,
    )


def _attributes(pairs: Any) -> Attributes:
    # A slice is quicker to go through than the container, whose iteration ends by raising IndexError.
    return {pair.key: (value := pair.value).string_value or value.int_value or _value(value) for pair in pairs[:]}


def _value(value: common_pb2.AnyValue) -> Any:
    match value.WhichOneof("value"):
        case "array_value":
            return [item.string_value or _value(item) for item in value.array_value.values[:]]
        case "kvlist_value":
            return _attributes(value.kvlist_value.values)
        case "double_value":
            return finite(value.double_value)
        case "bytes_value":
            return base64.b64encode(value.bytes_value).decode()
        case None:
            return None
        case scalar:
            return getattr(value, scalar)


def _parse(kind: type[Message], data: bytes) -> Any:
    try:
        return kind.FromString(data)
    except DecodeError:
        pass
    # Protobuf refuses a whole request for one string that is not UTF-8, as when an SDK truncates it by bytes.
    try:
        lenient = _with_bytes_for_strings(kind.DESCRIPTOR.full_name).FromString(data)
        _mend_strings(lenient, kind.DESCRIPTOR)
        return kind.FromString(lenient.SerializeToString())
    except DecodeError:
        raise damaged() from None


@cache
def _with_bytes_for_strings(name: str) -> type[Message]:
    pool = descriptor_pool.DescriptorPool()
    for module in (common_pb2, resource_pb2, trace_pb2, logs_pb2):
        file = descriptor_pb2.FileDescriptorProto.FromString(module.DESCRIPTOR.serialized_pb)
        for outer in file.message_type:
            for field in (field for message in (outer, *outer.nested_type) for field in message.field):
                if field.type == field.TYPE_STRING:
                    field.type = field.TYPE_BYTES
        pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName(name))


def _mend_strings(message: Message, strict: Any) -> None:
    for lenient, value in message.ListFields():
        field = strict.fields_by_number[lenient.number]
        if field.type == field.TYPE_MESSAGE:
            for inner in value if field.is_repeated else [value]:
                _mend_strings(inner, field.message_type)
        elif field.type == field.TYPE_STRING and not field.is_repeated and not value.isascii():
            setattr(message, field.name, value.decode(errors="replace").encode())
