SELECT session_id, trace_id, span_id, _time(at_ns) AS time, tokens_before, tokens_after
FROM _compactions
SEMI JOIN _runs USING (session)
JOIN _ids USING (n)
