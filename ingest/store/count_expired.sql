-- One row: how much belongs to the traces in `expired`.
SELECT * REPLACE (spans + spans_elsewhere AS spans)
FROM (
    SELECT
        count(DISTINCT session_id) AS sessions,
        count(*) FILTER (session_id IS NULL) AS other_traces,
        (SELECT count(*) FROM records SEMI JOIN expired USING (trace_id)) AS spans,
        (SELECT count(*) FROM reviews SEMI JOIN expired USING (session_id)) AS reviews,
        (SELECT coalesce(sum(records), 0)::BIGINT FROM elsewhere SEMI JOIN expired USING (trace_id)) AS spans_elsewhere
    FROM expired
)
