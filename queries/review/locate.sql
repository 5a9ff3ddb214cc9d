-- At most one row: what an id names. A session's id wins over a trace's.
SELECT session_id, if(session_id = $id, NULL, trace_id) AS trace_id
FROM traces
WHERE session_id = $id OR trace_id = $id OR trace_id = lower($id)
ORDER BY session_id = $id DESC NULLS LAST, trace_id = $id DESC
LIMIT 1
