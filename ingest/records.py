"""Spans as rows of the store's `records` table, and back."""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any

import msgspec
import pyarrow as pa

from tracemelon.queries.normal_form.table import as_table
from tracemelon.queries.span import Attributes, Event, Link, Scope, Span

_encode = msgspec.json.Encoder().encode
_decode_attributes = msgspec.json.Decoder(Attributes).decode
_decode_events = msgspec.json.Decoder(list[Event]).decode
_decode_links = msgspec.json.Decoder(list[Link]).decode
_decode_resource = lru_cache(maxsize=256)(_decode_attributes)
_decode_scope = lru_cache(maxsize=256)(msgspec.json.Decoder(Scope).decode)


class _Scalars(msgspec.Struct, gc=False, omit_defaults=True):
    trace_id: str
    span_id: str
    name: str
    kind: int
    status_code: int
    is_log: bool
    parent_span_id: str | None = None
    start_ns: int | None = None
    end_ns: int | None = None
    status_message: str | None = None
    trace_state: str | None = None


def as_records(spans: Sequence[Span]) -> pa.Table:
    scalars = [
        _Scalars(
            s.trace_id, s.span_id, s.name, s.kind, s.status_code, s.is_log,
            s.parent_span_id, s.start_ns, s.end_ns, s.status_message, s.trace_state,
        )
        for s in spans
    ]  # fmt: skip
    table = as_table(scalars, _Scalars)
    documents = {
        "attributes": [_encode(span.attributes) for span in spans],
        "events": [_encode(span.events) if span.events else b"[]" for span in spans],
        "links": [_encode(span.links) if span.links else b"[]" for span in spans],
        "resource": _encode_shared([span.resource for span in spans]),
        "scope": _encode_shared([span.scope for span in spans]),
    }
    for name, texts in documents.items():
        table = table.append_column(name, _text_column(texts))
    return table


def _encode_shared(values: list[Any]) -> list[bytes]:
    encoded = {identity: _encode(value) for identity, value in dict(zip(map(id, values), values, strict=True)).items()}
    return [encoded[identity] for identity in map(id, values)]


def _text_column(texts: list[bytes]) -> pa.Array:
    # pa.array() would import pandas, which takes 0.7 s.
    offsets = array("q", accumulate(map(len, texts), initial=0))
    return pa.Array.from_buffers(
        pa.large_string(), len(texts), [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(texts))]
    )


def as_spans(records: pa.Table | pa.RecordBatch) -> list[Span]:
    return [
        Span(
            **row
            | {
                "attributes": _decode_attributes(row["attributes"]),
                "events": _decode_events(row["events"]),
                "links": _decode_links(row["links"]),
                "resource": _decode_resource(row["resource"]),
                "scope": _decode_scope(row["scope"]),
            }
        )
        for row in records.to_pylist()
    ]
