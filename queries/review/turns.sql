-- One row per turn of a session, without its texts.
SELECT turn AS number, trace_id, verdict, cause_span_id, answer_span_id, stop_reason
FROM runs
WHERE session_id = $session_id
ORDER BY turn
