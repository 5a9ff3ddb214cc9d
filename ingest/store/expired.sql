-- One row per trace that pruning deletes: those of sessions that ended before $before, and other traces that did.
-- A session with no time at all is kept, since its age is unknown.
SELECT trace_id, session_id
FROM traces
QUALIFY max(start_time + to_microseconds(greatest(duration_ms * 1000, 0)::BIGINT))
    OVER (PARTITION BY session_id, if(session_id IS NULL, trace_id, NULL)) < $before::TIMESTAMP
