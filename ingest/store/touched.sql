-- One row per trace in `known` that must be judged again. A late span can move its trace into another session, so these
-- are the traces of the session that it was in, and of every session that is `named`.
FROM known
WHERE trace_id IN (SELECT trace_id FROM named) OR session_id IN (
    SELECT session_id FROM named UNION SELECT session_id FROM known SEMI JOIN named USING (trace_id)
)
