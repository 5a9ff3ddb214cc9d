-- One row per model call of a session, with where each budget stood. Past $most calls, one row per stretch of them,
-- with its peaks. cost_usd is a running total, and NULL from the first call whose cost is unknown.
WITH calls AS (
    SELECT
        row_number() OVER so_far AS call, count(*) OVER () AS calls, turn, step, follows_compaction,
        input_tokens + coalesce(output_tokens, 0) AS tokens,
        seconds_before + greatest(duration_ms, 0) / 1000 AS seconds,
        if(bool_and(cost_usd IS NOT NULL OR failed) OVER so_far, sum(cost_usd) OVER so_far, NULL) AS cost_usd
    FROM model_calls
    JOIN (SELECT trace_id, turn FROM runs WHERE session_id = $session_id) USING (trace_id)
    WHERE session_id = $session_id
    WINDOW so_far AS (ORDER BY turn, start_time, span_id ROWS UNBOUNDED PRECEDING)
)
SELECT
    max(call) AS call, max(turn) AS turn, max(step) AS steps, max(seconds) AS seconds, max(tokens) AS tokens_per_turn,
    max(cost_usd) AS cost_usd, coalesce(bool_or(follows_compaction), false) AS follows_compaction
FROM calls
GROUP BY (call - 1) * $most // calls
ORDER BY call
