"""Everything that was recorded on one span, cut to what a page can show."""

from datetime import datetime
from itertools import islice

import msgspec
from msgspec import Raw, Struct

from tracemelon.queries.database import Database
from tracemelon.queries.review.fragments import pretty
from tracemelon.queries.review.loading import row

_MOST_FIELDS = 300
_LONGEST_VALUE = 20_000
_SHORT_VALUE = 200
_LONG_VALUES = 25  # per group of fields; later ones are cut short


class Field(Struct, frozen=True):
    name: str
    value: str
    characters_cut: int = 0


class RecordedSpan(Struct, frozen=True):
    """Attributes, events, links and resource are JSON."""

    trace_id: str
    span_id: str
    parent_span_id: str | None
    name: str | None
    kind: str | None
    status: str | None
    status_message: str | None
    service: str | None
    start_time: datetime | None
    duration_ms: float | None
    attributes: str | None
    events: str | None
    links: str | None
    resource: str | None


class FieldGroup(Struct, frozen=True):
    title: str
    fields: list[Field]
    total: int


def load_span(database: Database, trace_id: str, span_id: str) -> RecordedSpan | None:
    return row(database, "span", RecordedSpan, trace_id=trace_id, span_id=span_id)


def field_groups(span: RecordedSpan) -> list[FieldGroup]:
    groups = {
        "Attributes": _entries(span.attributes),
        "Events": _items(span.events, named_by="name"),
        "Links": _items(span.links, named_by="trace_id"),
        "Resource": _entries(span.resource),
    }
    return [FieldGroup(title, _fields(entries), len(entries)) for title, entries in groups.items()]


def span_as_json(span: RecordedSpan) -> bytes:
    """The whole span, uncut."""
    nested = {name: Raw(getattr(span, name) or "null") for name in ("attributes", "events", "links", "resource")}
    return msgspec.json.encode(msgspec.structs.asdict(span) | nested)


def _entries(text: str | None) -> list[tuple[str, Raw]]:
    return list(msgspec.json.decode(text or "{}", type=dict[str, Raw]).items())


def _items(text: str | None, named_by: str) -> list[tuple[str, Raw]]:
    items = msgspec.json.decode(text or "[]", type=list[dict[str, Raw]])
    return [(_text(item.pop(named_by, Raw(b'""'))), Raw(msgspec.json.encode(item))) for item in items]


def _fields(entries: list[tuple[str, Raw]]) -> list[Field]:
    fields, long_values = [], 0
    for name, value in islice(entries, _MOST_FIELDS):
        text, longest = _text(value), _LONGEST_VALUE if long_values < _LONG_VALUES else _SHORT_VALUE
        long_values += len(text) > _LONGEST_VALUE // 10
        shown = pretty(text) if len(text) <= longest and text[:1] in ("{", "[") else text[:longest]
        fields.append(Field(name[:_SHORT_VALUE], shown, max(0, len(text) - longest)))
    return fields


def _text(value: Raw) -> str:
    written = bytes(value)
    return msgspec.json.decode(written, type=str) if written.startswith(b'"') else written.decode()
