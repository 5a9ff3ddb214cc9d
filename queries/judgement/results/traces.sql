SELECT
    root.trace_id, if(has_session_key OR has_calls, root.session_id, NULL) AS session_id, root.name, root.service,
    _time(trace.start_ns) AS start_time, (trace.end_ns - trace.start_ns) / 1e6 AS duration_ms, spans, red_spans
FROM _traces AS trace
JOIN _spans AS root ON root.n = root_n
