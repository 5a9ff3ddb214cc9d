-- At most one row: the call that a turn's verdict rests on, or else its most doubtful one.
-- model_went_on: a model call followed it, and so could be handed its result.
SELECT
    tool, outcome, is_red, has_span, recovered, is_empty, error_code, evidence, template, arguments, result, handed,
    result_characters, trace_id, span_id, position, contract_status, epoch_ms(start_time) AS time_ms,
    start_time <= (SELECT max(start_time) FROM model_calls WHERE session_id = $session_id) AS model_went_on
FROM tool_calls
WHERE session_id = $session_id AND trace_id = $trace_id
    AND (
        outcome IN ('error', 'degraded', 'unverified') OR (outcome = 'not_run' AND span_id = $span_id AND tool = $tool)
    )
ORDER BY span_id = $span_id DESC, tool = $tool DESC, left_a_gap DESC, outcome = 'error' DESC, position DESC
LIMIT 1
