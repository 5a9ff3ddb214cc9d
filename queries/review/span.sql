-- At most one row: everything that was recorded on one span or log record.
SELECT
    trace_id, span_id, parent_span_id, name, kind, status, status_message, service,
    if(start_ns = 0, NULL, start_time) AS start_time, if(0 IN (start_ns, end_ns), NULL, duration_ms) AS duration_ms,
    attributes::VARCHAR AS attributes, events::VARCHAR AS events, links::VARCHAR AS links, resource::VARCHAR AS resource
FROM _readable_records
WHERE trace_id = $trace_id AND span_id = $span_id
LIMIT 1
