"""Finds the spans and log records in a decoded JSON value or Parquet row, whatever they are wrapped in."""

from collections.abc import Iterator
from typing import Any, Literal

import msgspec

from tracemelon.ingest.limits import MAX_NESTING
from tracemelon.ingest.readers import jaeger
from tracemelon.ingest.readers.attributes import read_object
from tracemelon.ingest.readers.json_text import TOO_DEEP
from tracemelon.ingest.readers.layout import Layout, layout_of
from tracemelon.ingest.readers.names import ENVELOPE, HOLDERS, Row
from tracemelon.ingest.readers.origin import Origin, read_resource, read_scope
from tracemelon.ingest.readers.problem import Metrics, Outcome, Unreadable, listed, quoted, unknown_shape
from tracemelon.ingest.readers.rows import read_log, read_span


class _Place(Origin, frozen=True):
    holds: Literal["anything", "scopes", "spans", "logs"] = "anything"
    processes: Row = msgspec.field(default_factory=dict)
    depth: int = 0


_TOP = _Place()


def read_document(value: Any, place: _Place = _TOP) -> Iterator[Outcome]:
    """One outcome for each span, log record or unknown value, in the order of the document."""
    try:
        if place.depth > MAX_NESTING:
            raise Unreadable(TOO_DEEP)
        if isinstance(value, dict):
            yield from _read_object(value, place)
        elif isinstance(value, list):
            inside = msgspec.structs.replace(place, depth=place.depth + 1)
            for item in value:
                yield from read_document(item, inside)
        else:
            yield unknown_shape(f"the value {quoted(value)}")
    except Unreadable as error:
        yield error.with_traceback(None)
    except RecursionError:
        yield Unreadable(TOO_DEEP)


def _read_object(row: Row, place: _Place) -> Iterator[Outcome]:
    if jaeger.is_jaeger_span(row):
        row = jaeger.as_row(row, place.processes)
    layout = layout_of(tuple(row))
    if place.holds == "logs" or (place.holds == "anything" and layout.is_log):
        yield read_log(row, place)
    elif place.holds == "spans":
        yield read_span(row, layout, place)
    elif layout.is_span and not _hides_content(row, layout):
        if "children" in layout.columns and _are_objects(children := row[layout.columns["children"]]):
            yield from read_document(children, place)
        yield read_span(row, layout, place)
    else:
        yield from _read_envelope(row, place)


def _hides_content(row: Row, layout: Layout) -> bool:
    """Whether the row keeps its attributes under a name that we do not know, so that it would load empty and green."""
    if "attributes" in layout.columns or layout.attribute_columns:
        return False
    return any(row[key] and isinstance(row[key], dict) for key in layout.other_columns)


def _are_objects(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _read_envelope(row: Row, place: _Place) -> Iterator[Outcome]:
    fields = ENVELOPE.pick(row)
    holders = {key: holder for holder, key in HOLDERS.columns(tuple(row)).items()}
    if "metrics" in fields:
        yield Metrics("metrics")
    elif not holders and row and not (place.holds == "scopes" and len(fields) == len(row)):
        yield unknown_shape(f"an object with the keys {listed(row)}")
    for key, value in row.items():
        if key in holders and value is not None:
            yield from read_document(value, _inside(place, holders[key], fields))


def _inside(place: _Place, holder: str, fields: Row) -> _Place:
    holds: Literal["anything", "scopes", "spans", "logs"] = "anything"
    if holder == "log_records":
        holds = "logs"
    elif holder == "spans" and place.holds == "scopes":
        holds = "spans"
    elif holder.endswith(("_spans", "_logs", "batches")):
        holds = "scopes"
    return _Place(
        resource=read_resource(fields["resource"]) if "resource" in fields else place.resource,
        scope=read_scope(fields["scope"]) if "scope" in fields else place.scope,
        trace_id=fields.get("trace_id", place.trace_id),
        holds=holds,
        processes=read_object(fields.get("processes")),
        depth=place.depth + 1,
    )
