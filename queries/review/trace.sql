-- One row: a trace, with the first of its red spans.
SELECT
    trace_id, name, service, start_time, duration_ms, spans, red_spans,
    (
        SELECT {span_id: span_id, name: name, message: left(status_message, 4000)}
        FROM spans
        WHERE trace_id = $trace_id AND is_red
        ORDER BY end_ns, span_id
        LIMIT 1
    ) AS first_red
FROM traces
WHERE trace_id = $trace_id
