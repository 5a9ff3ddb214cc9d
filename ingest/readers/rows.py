"""One span or log record from one JSON object or Parquet row, in any layout that `names` knows."""

import re
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from tracemelon.ingest.readers.attributes import any_value, flattened, plain, read_attributes, read_list, read_object
from tracemelon.ingest.readers.ids import SPAN_DIGITS, TRACE_DIGITS, read_id, read_span_ids
from tracemelon.ingest.readers.layout import Layout
from tracemelon.ingest.readers.logs import log_attributes, log_span
from tracemelon.ingest.readers.names import EVENT, LINK, LOG, STATUS, Row, named_unit
from tracemelon.ingest.readers.origin import Origin, row_origin
from tracemelon.ingest.readers.problem import Unreadable
from tracemelon.ingest.readers.scalars import read_kind, read_status, read_text
from tracemelon.ingest.readers.times import checked_time, read_duration, read_time, unit_of
from tracemelon.queries.span import KIND_NAMES, Attributes, Event, Link, Span

_OPENINFERENCE_KINDS = frozenset(
    {"AGENT", "CHAIN", "EMBEDDING", "EVALUATOR", "GUARDRAIL", "LLM", "PROMPT", "RERANKER", "RETRIEVER", "TOOL"}
)
_SEVERITIES = ("TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL")
_SEVERITY = re.compile(rf"({'|'.join(_SEVERITIES)})([234]?)|\d{{1,9}}")


def read_span(row: Row, layout: Layout, around: Origin) -> Span:
    fields = {field: row[key] for field, key in layout.columns.items()}
    if "context" in fields:
        fields = _with_context(fields)
    get = fields.get
    name, kind = read_text(get("name")), read_text(get("kind"))
    attributes = _span_attributes(row, layout, get("attributes"), kind)
    resource, scope = row_origin(fields, around)
    if layout.resource_columns:
        resource = resource | _spread(row, layout.resource_columns)
    parent = _parent(get("parent"))
    start, end = _times(fields, layout)
    if get("is_log") is True:
        return log_span(read_id(get("trace_id"), TRACE_DIGITS), parent, name, start, attributes, resource, scope)

    trace_id, span_id = read_span_ids(get("trace_id") or around.trace_id, get("span_id"), name)
    status_code, status_message = _status(fields)
    return Span(
        trace_id,
        span_id,
        parent or None,
        name,
        _kind(kind, from_javascript=type(get("start")) is list),
        start,
        end,
        status_code,
        status_message,
        attributes,
        _events(fields) if get("events") or get("event_names") else [],
        _links(fields) if get("links") or get("link_span_ids") else [],
        resource,
        scope,
        _trace_state(get("trace_state")),
    )


def read_log(row: Row, around: Origin) -> Span:
    columns = LOG.columns(tuple(row))
    fields = _with_context(LOG.pick(row))
    get = fields.get
    time = read_time(get("time"), named_unit(columns.get("time", "")))
    return log_span(
        read_id(get("trace_id"), TRACE_DIGITS),
        read_id(get("span_id"), SPAN_DIGITS),
        read_text(get("name")),
        time or read_time(get("observed"), named_unit(columns.get("observed", ""))),
        log_attributes(
            read_attributes(get("attributes")),
            any_value(get("body")),
            _severity(get("severity_number")),
            read_text(get("severity_text")),
        ),
        *row_origin(fields, around),
    )


def _with_context(fields: Row) -> Row:
    """SDK objects keep their ids one level down."""
    context = fields.get("context")
    if not isinstance(context, dict):
        return fields
    return fields | {field: value for field, value in LINK.pick(context).items() if not fields.get(field)}


def _parent(value: Any) -> str:
    if isinstance(value, dict):
        value = LINK.pick(value).get("span_id")
    return "" if value in ("None", "null", "NaN") else read_id(value, SPAN_DIGITS)


def _kind(kind: str, from_javascript: bool) -> int:
    if from_javascript and kind in ("0", "1", "2", "3", "4"):
        return int(kind) + KIND_NAMES.index("internal")  # its enum has no "unspecified"
    return read_kind(kind)


def _times(fields: Row, layout: Layout) -> tuple[int | None, int | None]:
    start, end = read_time(fields.get("start"), layout.start_unit), read_time(fields.get("end"), layout.end_unit)
    if start and not end and fields.get("duration") not in (None, ""):
        unit = layout.duration_unit or unit_of(fields["start"])
        end = checked_time(start + read_duration(fields["duration"], unit))
    return start, end


def _status(fields: Row) -> tuple[int, str | None]:
    status, code, message = fields.get("status"), fields.get("status_code"), fields.get("status_message")
    if isinstance(status, dict) or (isinstance(status, str) and status.startswith("{")):
        inner = STATUS.pick(read_object(status))
        code, message = inner.get("code", code), inner.get("message", message)
    elif code is None:
        code = status
    return read_status(read_text(code)), read_text(message) or None


def _span_attributes(row: Row, layout: Layout, value: Any, kind: str) -> Attributes:
    attributes = read_attributes(value)
    if kind in _OPENINFERENCE_KINDS:  # Phoenix moves this attribute into a column, and nests the others
        nested = {"openinference.span.kind": kind} | attributes
        attributes = dict(pair for key, item in nested.items() for pair in flattened(key, item))
    if layout.attribute_columns:
        attributes = attributes | _spread(row, layout.attribute_columns)
    return attributes


def _spread(row: Row, columns: dict[str, str]) -> Attributes:
    attributes: Attributes = {}
    for name, key in columns.items():
        if (value := row[key]) is not None:
            attributes.update(flattened(name, plain(value)))
    return attributes


def _events(fields: Row) -> list[Event]:
    if fields.get("event_names"):
        names = read_list(fields["event_names"])
        times: list[Any] = []
        with suppress(Unreadable):  # an event is worth keeping without its time
            times = read_list(fields.get("event_times"))
        columns = zip_longest(names, times, read_list(fields.get("event_attributes")))
        return [_event({"name": name, "time": time, "attributes": values}) for name, time, values in columns]
    return [_event(read_object(event)) for event in read_list(fields.get("events"))]


def _event(row: Row) -> Event:
    fields, time = EVENT.pick(row), None
    with suppress(Unreadable):
        time = read_time(fields.get("time"), named_unit(EVENT.columns(tuple(row)).get("time", "")))
    attributes = log_attributes(read_attributes(fields.get("attributes")), any_value(fields.get("body")), 0, "")
    return Event(read_text(fields.get("name")), time, attributes)


def _links(fields: Row) -> list[Link]:
    if fields.get("link_span_ids"):
        names = ("trace_id", "span_id", "trace_state", "attributes")
        columns = ("link_trace_ids", "link_span_ids", "link_trace_states", "link_attributes")
        values = zip_longest(*(read_list(fields.get(column)) for column in columns))
        return [_link(dict(zip(names, link, strict=True))) for link in values]
    return [_link(read_object(link)) for link in read_list(fields.get("links"))]


def _link(row: Row) -> Link:
    get = _with_context(LINK.pick(row)).get
    trace_id, span_id = read_id(get("trace_id"), TRACE_DIGITS), read_id(get("span_id"), SPAN_DIGITS)
    return Link(trace_id, span_id, _trace_state(get("trace_state")), read_attributes(get("attributes")))


def _trace_state(value: Any) -> str | None:
    """SDK objects write an empty state as `[]` or as an object."""
    return read_text(value) if value and isinstance(value, str | bytes) and value != "[]" else None


def _severity(value: Any) -> int:
    """From a number, or from a name such as `SEVERITY_NUMBER_WARN2`."""
    if type(value) is int:
        return value
    found = _SEVERITY.search(read_text(value).upper())
    if not found:
        return 0
    return 4 * _SEVERITIES.index(found[1]) + int(found[2] or 1) if found[1] else int(found[0])
