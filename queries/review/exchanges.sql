-- One row per turn of a session among $traces: what was asked and answered.
SELECT
    turn AS number, trace_id, verdict, cause_span_id, answer_span_id, stop_reason, start_time, reason, question_span_id,
    left(question, $longest) || if(length(question) > $longest, '…', '') AS question,
    left(answer, $longest) || if(length(answer) > $longest, '…', '') AS answer
FROM runs
WHERE session_id = $session_id AND list_contains($traces, trace_id)
ORDER BY turn
