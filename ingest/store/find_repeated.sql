-- One row per staged span that the store already has, or that is staged more than once.
CREATE TEMP TABLE repeated AS
WITH keys AS (
    SELECT staged_row, trace_id, span_id FROM staged_spans
),
stored AS (
    SELECT trace_id, span_id
    FROM records
    WHERE trace_id IN (SELECT trace_id FROM traces SEMI JOIN keys USING (trace_id))
),
firsts AS (
    SELECT trace_id, span_id, min(staged_row) AS first_row FROM keys GROUP BY ALL HAVING count(*) > 1
)
SELECT staged_row FROM keys SEMI JOIN stored USING (trace_id, span_id)
UNION
SELECT staged_row FROM keys JOIN firsts USING (trace_id, span_id) WHERE staged_row > first_row;

CREATE TEMP VIEW new_spans AS SELECT * EXCLUDE (staged_row) FROM staged_spans ANTI JOIN repeated USING (staged_row);
CREATE TEMP VIEW new_records AS SELECT * EXCLUDE (staged_row) FROM staged_records ANTI JOIN repeated USING (staged_row);
