"""What each producer calls the fields of a span: the tables behind every JSON and Parquet layout.

Names are compared without case, dots and underscores, so `trace_id` also stands for `traceId` and `TraceID`. A name
with a capital matches only as written. The first name that a row has wins.
"""

from functools import lru_cache
from typing import Any

from tracemelon.ingest.readers.times import MICROSECOND, MILLISECOND, NANOSECOND, SECOND

Row = dict[str, Any]


def fold(name: str) -> str:
    return name.lower().replace("_", "").replace(".", "")


class Names:
    """A table from our field names to the names that producers use, separated by spaces."""

    def __init__(self, **spellings: str) -> None:
        self._spellings = {
            field: [fold(name) if name.islower() else name for name in names.split()]
            for field, names in spellings.items()
        }
        self.columns = lru_cache(maxsize=512)(self._columns)  # a file has few distinct sets of keys

    def _columns(self, keys: tuple[str, ...]) -> dict[str, str]:
        """For each field that is there, the key that holds it."""
        present = {fold(key): key for key in reversed(keys)} | {key: key for key in keys if not key.islower()}
        return {
            field: key
            for field, names in self._spellings.items()
            if (key := next((present[name] for name in names if name in present), None))
        }

    def pick(self, row: Row) -> Row:
        """The row's values under our names."""
        return {field: row[key] for field, key in self.columns(tuple(row)).items()}


_SCOPE = "scope instrumentation_scope instrumentation_library"
_IDS = {
    "trace_id": "trace_id context.trace_id",
    "span_id": "span_id context.span_id",
    "trace_state": "trace_state context.trace_state",
    "context": "context span_context",
}
_ORIGIN = {
    "resource": "resource",
    "resource_attributes": "resource_attributes",
    "service": "service_name",
    "scope": _SCOPE,
    "scope_name": "scope_name",
    "scope_version": "scope_version",
    "scope_attributes": "scope_attributes",
}

SPAN = Names(
    **_IDS,
    **_ORIGIN,
    parent="parent_span_id parent_id parent_span_context parent",
    name="span_name name operation_name",
    kind="kind span_kind",
    start="start_time_unix_nano Timestamp start_time start_time_ns start_time_us start_timestamp start_ns started_at "
    "start timestamp",
    end="end_time_unix_nano end_time end_time_ns end_time_us end_timestamp end_ns ended_at end",
    duration="duration_time_unix_nano Duration duration_nano duration_ns duration_us duration_ms duration_s duration",
    status="status",
    status_code="status_code status.status_code otel_status_code",
    status_message="status_message status_status_message status.description otel_status_message",
    attributes="span_attributes attributes attributes_json tags",
    events="events span_events events_json",
    event_times="events.timestamp",
    event_names="events.name",
    event_attributes="events.attributes",
    links="links span_links links_json",
    link_trace_ids="links.trace_id",
    link_span_ids="links.span_id",
    link_trace_states="links.trace_state",
    link_attributes="links.attributes",
    children="child_spans children",
    is_log="is_log",
    logger_field="level levelname msg message",
)
LOG = Names(
    **_IDS,
    **_ORIGIN,
    name="event_name",
    time="time_unix_nano hr_time timestamp",
    observed="observed_time_unix_nano hr_time_observed observed_timestamp",
    body="body",
    severity_number="severity_number",
    severity_text="severity_text",
    attributes="log_attributes attributes",
)
EVENT = Names(
    name="name event_name", time="time_unix_nano time_ns time_us timestamp time", attributes="attributes", body="body"
)
LINK = Names(**_IDS, attributes="attributes")
STATUS = Names(code="code status_code", message="message description status_message")
RESOURCE = Names(attributes="attributes raw_attributes", other="dropped_attributes_count schema_url entity_refs")
SCOPE = Names(name="name", version="version", attributes="attributes")
PAIR = Names(key="key", value="value")
VALUE = Names(
    text="string_value",
    integer="int_value",
    double="double_value",
    flag="bool_value",
    binary="bytes_value",
    array="array_value",
    pairs="kvlist_value",
    plain="value",
)

# Objects that hold spans or log records further down, and what they say about them.
HOLDERS = Names(
    resource_spans="resource_spans",
    batches="batches",
    scope_spans="scope_spans",
    library_spans="instrumentation_library_spans",
    spans="spans",
    resource_logs="resource_logs",
    scope_logs="scope_logs",
    library_logs="instrumentation_library_logs",
    log_records="log_records",
    data="data",
    trace="trace",
    traces="traces",
    result="result",
    rows="rows",
)
ENVELOPE = Names(
    resource="resource",
    scope=_SCOPE,
    schema_url="schema_url",
    processes="processes",
    trace_id="trace_id",
    metrics="resource_metrics scope_metrics",
)

_UNIT_SUFFIXES = {
    "nano": NANOSECOND,
    "ns": NANOSECOND,
    "us": MICROSECOND,
    "ms": MILLISECOND,
    "durations": SECOND,
}


@lru_cache(maxsize=512)
def named_unit(key: str) -> int | None:
    """The unit that a column's name promises."""
    if key == "Duration":  # ClickHouse
        return NANOSECOND
    return next((unit for suffix, unit in _UNIT_SUFFIXES.items() if fold(key).endswith(suffix)), None)
