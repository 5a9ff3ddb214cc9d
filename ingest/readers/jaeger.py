"""A span of a Jaeger download, with what Jaeger turned into tags put back in its place."""

from typing import Any

from tracemelon.ingest.readers.attributes import read_attributes, read_list, read_object
from tracemelon.ingest.readers.names import Row
from tracemelon.ingest.readers.scalars import read_text
from tracemelon.queries.span import STATUS_ERROR


def is_jaeger_span(row: Row) -> bool:
    return "operationName" in row and "spanID" in row


def as_row(span: Row, processes: Row) -> Row:
    tags = read_attributes(span.get("tags"))
    status = tags.pop("otel.status_code", None)
    if tags.get("error") in (True, "true"):
        status = STATUS_ERROR
        del tags["error"]
    references = [read_object(reference) for reference in read_list(span.get("references"))]
    parent = next((reference for reference in references if _is_parent(reference, span)), None)
    process = read_object(span.get("process") or processes.get(read_text(span.get("processID"))))
    return {
        "trace_id": span.get("traceID"),
        "span_id": span["spanID"],
        "parent": parent or span.get("parentSpanID"),
        "name": span["operationName"],
        "kind": tags.pop("span.kind", None),
        "start_time_us": span.get("startTime"),
        "duration_us": span.get("duration"),
        "status_code": status,
        "status_message": tags.pop("otel.status_description", None),
        "trace_state": tags.pop("w3c.tracestate", None),
        "scope_name": tags.pop("otel.scope.name", None) or tags.pop("otel.library.name", None),
        "scope_version": tags.pop("otel.scope.version", None) or tags.pop("otel.library.version", None),
        "attributes": tags,
        "events": [_event(read_object(log)) for log in read_list(span.get("logs"))],
        "links": [reference for reference in references if reference is not parent],
        "service_name": process.get("serviceName"),
        "resource_attributes": process.get("tags"),
    }


def _is_parent(reference: Row, span: Row) -> bool:
    trace_id = span.get("traceID")
    return reference.get("refType") == "CHILD_OF" and reference.get("traceID", trace_id) == trace_id


def _event(log: Row) -> dict[str, Any]:
    fields = read_attributes(log.get("fields"))
    return {"name": fields.pop("event", None), "time_us": log.get("timestamp"), "attributes": fields}
