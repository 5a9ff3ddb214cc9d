-- One row: how many of the staged spans in `arrivals` are new.
SELECT
    count(*) FILTER (is_log = 0) AS new_spans,
    count(*) FILTER (is_log = 1) AS new_logs,
    (SELECT count(*) FROM repeated) AS repeated
FROM arrivals
ANTI JOIN repeated USING (staged_row)
