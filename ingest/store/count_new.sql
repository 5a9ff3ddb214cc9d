SELECT
    count(*) FILTER (is_log IS NULL) AS new_spans,
    count(*) FILTER (is_log) AS new_logs,
    (SELECT count(*) FROM repeated) AS repeated,
    (SELECT count(*) FROM touched) AS touched_traces
FROM new_spans
