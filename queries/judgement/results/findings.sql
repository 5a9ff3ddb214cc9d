SELECT
    _ids.session_id, _ids.trace_id, _ids.span_id, rule, family, severity, tool, _time(start_ns) AS start_time, message,
    budget, cause.span_id AS cause_span_id, muted
FROM _findings
JOIN _ids USING (n)
LEFT JOIN _ids AS cause ON cause.n = cause_n
