-- One row per selected run that a budget stopped.
SELECT session_id, stopped_abruptly, lacks
FROM runs
JOIN selected USING (session_id)
WHERE stopped_abruptly IS NOT NULL
