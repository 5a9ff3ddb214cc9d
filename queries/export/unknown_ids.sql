-- One row per id in $ids that names neither a session nor a trace.
SELECT unnest($ids::VARCHAR[]) AS id EXCEPT SELECT unnest([session_id, trace_id]) FROM traces ORDER BY id
