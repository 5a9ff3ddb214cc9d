"""Spans as rows of the store's `records` table, and back."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import msgspec
import pyarrow as pa
from msgspec.structs import astuple

from tracemelon.queries.columns import integer_column, text_column, utf8_column
from tracemelon.queries.span import Attributes, Event, Link, Scope, Span

_TEXT_FIELDS = ("trace_id", "span_id", "parent_span_id", "name", "status_message", "trace_state")
_INTEGER_FIELDS = ("kind", "start_ns", "end_ns", "status_code", "is_log")

_encode = msgspec.json.Encoder().encode
_decode_attributes = msgspec.json.Decoder(Attributes).decode
_decode_events = msgspec.json.Decoder(list[Event]).decode
_decode_links = msgspec.json.Decoder(list[Link]).decode
_decode_resource = lru_cache(maxsize=256)(_decode_attributes)
_decode_scope = lru_cache(maxsize=256)(msgspec.json.Decoder(Scope).decode)


def as_records(spans: Sequence[Span]) -> pa.Table:
    values = dict(zip(Span.__struct_fields__, zip(*map(astuple, spans), strict=True), strict=True))
    return pa.table(
        {field: text_column(values[field]) for field in _TEXT_FIELDS}
        | {field: integer_column(values[field]) for field in _INTEGER_FIELDS}
        | {field: utf8_column(list(map(_encode, values[field]))) for field in ("attributes", "events", "links")}
        | {field: utf8_column(_encode_shared(values[field])) for field in ("resource", "scope")}
    )


def _encode_shared(values: Sequence[Any]) -> list[bytes]:
    encoded = {identity: _encode(value) for identity, value in dict(zip(map(id, values), values, strict=True)).items()}
    return [encoded[identity] for identity in map(id, values)]


def as_spans(records: pa.Table | pa.RecordBatch) -> list[Span]:
    return [
        Span(
            **row
            | {
                "is_log": bool(row["is_log"]),
                "attributes": _decode_attributes(row["attributes"]),
                "events": _decode_events(row["events"]),
                "links": _decode_links(row["links"]),
                "resource": _decode_resource(row["resource"]),
                "scope": _decode_scope(row["scope"]),
            }
        )
        for row in records.to_pylist()
    ]
