-- One row per trace in `normal_spans` and session that it may turn out to belong to.
SELECT DISTINCT trace_id, coalesce(session_key, trace_id) AS session_id FROM normal_spans
