SELECT session_id, trace_id, span_id, kind, verdict, tool, template, sentence
FROM _problems
JOIN _ids USING (n)
