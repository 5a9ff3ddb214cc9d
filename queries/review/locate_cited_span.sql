-- At most one row: as locate_span, for a session whose spans lie elsewhere. Only those that its results cite are known.
WITH cited AS (
    SELECT session_id, trace_id, unnest([question_span_id, answer_span_id]) AS span_id FROM runs
    UNION ALL SELECT session_id, trace_id, span_id FROM model_calls
    UNION ALL SELECT session_id, trace_id, span_id FROM tool_calls
    UNION ALL SELECT session_id, trace_id, span_id FROM approvals
    UNION ALL SELECT session_id, trace_id, span_id FROM compactions
)
SELECT trace_id, span_id
FROM cited
WHERE session_id = $session_id AND lower(span_id) = lower($span_id)
ORDER BY trace_id = $trace_id DESC, span_id = $span_id DESC, trace_id
LIMIT 1
