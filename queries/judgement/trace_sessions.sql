-- One row per trace in `normal_spans`: the session that it belongs to.
-- A standard key beats a framework's own, and then the earliest span decides.
-- With no key, the trace is its own session.
SELECT
    trace_id,
    coalesce(
        arg_min(session_key, (session_key_rank, start_ns, span_id)) FILTER (session_key IS NOT NULL),
        trace_id
    ) AS session_id
FROM normal_spans
GROUP BY trace_id
