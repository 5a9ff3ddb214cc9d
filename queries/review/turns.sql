-- One row per turn of a session, without its texts. In a healthy turn, the cause is the span of its gravest finding.
WITH found AS (
    SELECT trace_id, arg_min(span_id, (severity <> 'high', start_time, span_id)) AS span_id
    FROM findings
    WHERE session_id = $session_id AND NOT muted
    GROUP BY trace_id
)
SELECT
    turn AS number, trace_id, verdict, coalesce(cause_span_id, found.span_id) AS cause_span_id, answer_span_id,
    stop_reason
FROM runs
LEFT JOIN found USING (trace_id)
WHERE session_id = $session_id
ORDER BY turn
