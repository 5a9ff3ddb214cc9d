-- At most one row: a good result of middling size from a tool, out of the 25 nearest to a time.
WITH nearest AS MATERIALIZED (
    SELECT rowid AS call, result_characters
    FROM tool_calls
    WHERE tool = $tool AND outcome = 'ok' AND result_characters IS NOT NULL
    ORDER BY abs(epoch_ms(start_time) - $time_ms), call
    LIMIT 25
),
middling AS (
    SELECT call FROM nearest QUALIFY row_number() OVER (ORDER BY result_characters, call) = (count(*) OVER () + 1) // 2
)
SELECT trace_id, span_id, result FROM tool_calls WHERE rowid IN (FROM middling) AND result IS NOT NULL
