-- At most one row: the trace that holds a span. Span ids repeat across traces, so $trace_id and then the suspect win.
SELECT session_id, trace_id, span_id
FROM _readable_records
LEFT JOIN (SELECT trace_id, turn, cause_span_id FROM runs WHERE session_id = $session_id) USING (trace_id)
WHERE span_id IN ($span_id, lower($span_id))
    AND (session_id = $session_id OR trace_id = $trace_id OR coalesce($session_id, $trace_id) IS NULL)
ORDER BY trace_id = $trace_id DESC NULLS LAST, span_id = cause_span_id DESC NULLS LAST, turn, trace_id
LIMIT 1
