-- One row per selected session.
SELECT session_id, NULL::VARCHAR AS span_id, start_time, model_calls, tool_calls, cost_usd, lacks FROM selected
