-- One row per span in `keys`, which holds whole traces, with its session. Of two with one id, the first staged is kept.
WITH normal_spans AS (
    FROM keys QUALIFY staged_row = min(staged_row) OVER (PARTITION BY trace_id, span_id)
)
SELECT staged_row, is_log::BIGINT AS is_log, session_id
FROM normal_spans
JOIN ({trace_sessions}) USING (trace_id)
