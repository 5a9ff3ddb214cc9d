-- At most one row: the trace of a session, or the lone trace, that holds a span.
-- Span ids can repeat across traces, so $trace_id wins, and then the earliest.
-- The span is picked by sorting: as a filter, its id would be compared all over the store, at three times the cost.
WITH candidates AS MATERIALIZED (
    SELECT trace_id, span_id, start_ns, lower(span_id) = lower($span_id) AS is_it
    FROM _readable_records
    WHERE trace_id IN (SELECT trace_id FROM traces WHERE session_id = $session_id OR trace_id = $trace_id)
    ORDER BY is_it DESC, trace_id = $trace_id DESC, span_id = $span_id DESC, start_ns, trace_id
    LIMIT 1
)
SELECT trace_id, span_id FROM candidates WHERE is_it
