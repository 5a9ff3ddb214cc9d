-- At most one row: a span with the given id, anywhere in the store.
SELECT session_id, trace_id, span_id FROM spans WHERE span_id IN ($id, lower($id)) ORDER BY trace_id LIMIT 1
