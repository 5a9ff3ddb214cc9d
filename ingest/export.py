"""Writes spans as OTLP JSON or Parquet, either of which loads back to the same spans."""

import io
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any, BinaryIO

import msgspec

from tracemelon.ingest.batching import in_batches
from tracemelon.ingest.readers.logs import BODY, SEVERITY_NUMBER, SEVERITY_TEXT
from tracemelon.queries.span import Span

_ENCODER = msgspec.json.Encoder()
_SPANS_PER_LINE = 512
_ROW_GROUP_BYTES = 16 * 2**20


def write_otlp_json(batches: Iterable[list[Span]], out: BinaryIO) -> None:
    """One export request per line, as the Collector's file exporter writes them."""
    for batch in batches:
        for chunk in in_batches(batch, _SPANS_PER_LINE):
            if spans := [span for span in chunk if not span.is_log]:
                out.write(_ENCODER.encode({"resourceSpans": _grouped(spans, "scopeSpans", "spans")}) + b"\n")
            if logs := [span for span in chunk if span.is_log]:
                out.write(_ENCODER.encode({"resourceLogs": _grouped(logs, "scopeLogs", "logRecords")}) + b"\n")


def _grouped(spans: list[Span], scopes_key: str, records_key: str) -> list[dict[str, Any]]:
    groups = []
    # Compared as text, since to Python 1, 1.0 and true are equal.
    for _, members in groupby(spans, lambda span: _ENCODER.encode((span.resource, span.scope))):
        group = list(members)
        resource, scope = group[0].resource, group[0].scope
        scoped = {
            "scope": _present(name=scope.name, version=scope.version, attributes=key_values(scope.attributes)),
            records_key: [_log_record(span) if span.is_log else _span(span) for span in group],
        }
        groups.append({"resource": {"attributes": key_values(resource)}, scopes_key: [scoped]})
    return groups


def _span(span: Span) -> dict[str, Any]:
    return _present(
        traceId=span.trace_id,
        spanId=span.span_id,
        parentSpanId=span.parent_span_id,
        traceState=span.trace_state,
        name=span.name,
        kind=span.kind,
        startTimeUnixNano=_time(span.start_ns),
        endTimeUnixNano=_time(span.end_ns),
        attributes=key_values(span.attributes),
        events=[
            _present(timeUnixNano=_time(event.time_ns), name=event.name, attributes=key_values(event.attributes))
            for event in span.events
        ],
        links=[
            _present(
                traceId=link.trace_id,
                spanId=link.span_id,
                traceState=link.trace_state,
                attributes=key_values(link.attributes),
            )
            for link in span.links
        ],
        status=_present(code=span.status_code, message=span.status_message),
    )


def _log_record(log: Span) -> dict[str, Any]:
    attributes = dict(log.attributes)

    def lifted(key: str, kind: type) -> Any:
        return attributes.pop(key) if type(attributes.get(key)) is kind and attributes[key] else None

    return _present(
        timeUnixNano=_time(log.start_ns),
        severityNumber=lifted(SEVERITY_NUMBER, int),
        severityText=lifted(SEVERITY_TEXT, str),
        body=None if attributes.get(BODY) is None else _any_value(attributes.pop(BODY)),
        attributes=key_values(attributes),
        traceId=log.trace_id,
        spanId=log.parent_span_id,
        eventName=log.name,
    )


def _present(**fields: Any) -> dict[str, Any]:
    """OTLP leaves out what is empty."""
    return {key: value for key, value in fields.items() if value}


def _time(time_ns: int | None) -> str | None:
    return None if time_ns is None else str(time_ns)


def key_values(attributes: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [{"key": key, "value": _any_value(value)} for key, value in attributes.items()]


def _any_value(value: Any) -> dict[str, Any]:
    match value:
        case str():
            return {"stringValue": value}
        case bool():
            return {"boolValue": value}
        case int():
            return {"intValue": str(value)}
        case float():
            return {"doubleValue": value}
        case list() | tuple():
            return {"arrayValue": {"values": [_any_value(item) for item in value]}}
        case dict():
            return {"kvlistValue": {"values": key_values(value)}}
    return {}


def write_parquet(batches: Iterable[list[Span]], out: BinaryIO) -> None:
    """One row per span or log record. Attributes, events and links are JSON text, which keeps their types."""
    import pyarrow as pa
    import pyarrow.json
    import pyarrow.parquet as pq

    time = pa.timestamp("ns", "UTC")
    types = {"kind": pa.int8(), "status_code": pa.int8(), "is_log": pa.bool_()}
    types |= {"start_time_unix_nano": time, "end_time_unix_nano": time}
    schema = pa.schema([(name, types.get(name, pa.string())) for name in _Row.__struct_fields__])
    as_written = pa.schema([field.with_type(pa.int64()) if field.type == time else field for field in schema])

    with pq.ParquetWriter(out, schema, compression="zstd") as writer:
        for lines in _row_groups(batches):
            # By way of JSON, because building arrays from Python values imports pandas.
            table = pyarrow.json.read_json(
                io.BytesIO(lines),
                pyarrow.json.ReadOptions(use_threads=False, block_size=len(lines)),
                pyarrow.json.ParseOptions(explicit_schema=as_written),
            )
            writer.write_table(table.cast(schema))


class _Row(msgspec.Struct):
    trace_id: str
    span_id: str
    parent_span_id: str | None
    name: str
    kind: int
    start_time_unix_nano: int | None
    end_time_unix_nano: int | None
    status_code: int
    status_message: str | None
    span_attributes: str
    events_json: str | None
    links_json: str | None
    resource_attributes: str
    scope_name: str | None
    scope_version: str | None
    scope_attributes: str | None
    trace_state: str | None
    is_log: bool


def _row_groups(batches: Iterable[list[Span]]) -> Iterable[bytearray]:
    lines = bytearray()
    for batch in batches:
        for span in batch:
            _ENCODER.encode_into(_row(span), lines, -1)
            lines += b"\n"
            if len(lines) >= _ROW_GROUP_BYTES:
                yield lines
                lines = bytearray()
    if lines:
        yield lines


def _row(span: Span) -> _Row:
    return _Row(
        trace_id=span.trace_id,
        span_id=span.span_id,
        parent_span_id=span.parent_span_id,
        name=span.name,
        kind=span.kind,
        start_time_unix_nano=span.start_ns,
        end_time_unix_nano=span.end_ns,
        status_code=span.status_code,
        status_message=span.status_message,
        span_attributes=_json(span.attributes),
        events_json=_json(span.events) if span.events else None,
        links_json=_json(span.links) if span.links else None,
        resource_attributes=_json(span.resource),
        scope_name=span.scope.name,
        scope_version=span.scope.version,
        scope_attributes=_json(span.scope.attributes) if span.scope.attributes else None,
        trace_state=span.trace_state,
        is_log=span.is_log,
    )


def _json(value: Any) -> str:
    return _ENCODER.encode(value).decode()
