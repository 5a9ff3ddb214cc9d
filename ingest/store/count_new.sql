SELECT
    count(*) FILTER (is_log = 0) AS new_spans,
    count(*) FILTER (is_log = 1) AS new_logs,
    (SELECT count(*) FROM repeated) AS repeated,
    (SELECT count(*) FROM touched) AS touched_traces
FROM new_spans
