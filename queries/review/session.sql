-- One row: a session, with its reviewer's mark.
SELECT
    session_id, verdict, cause_trace_id, service, service_version, agent, user_id, start_time, runs AS turns,
    model_calls,
    tool_calls, red_spans, input_tokens + output_tokens AS tokens, cost_usd, lacks,
    if(status IS NULL, NULL, {status: status, note: coalesce(note, ''), time: reviewed_time}) AS mark
FROM sessions
LEFT JOIN reviews USING (session_id)
WHERE session_id = $session_id
