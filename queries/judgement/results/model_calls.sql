WITH remarks AS (
    SELECT n AS said_n, reply
    FROM _spans
    WHERE reply <> '' AND n NOT IN (SELECT said_n FROM _runs WHERE said_n IS NOT NULL)
)
SELECT
    session_id, trace_id, span_id, _time(call.start_ns) AS start_time, (end_ns - call.start_ns) / 1e6 AS duration_ms,
    call.agent, model, step, seconds_before, input_tokens, output_tokens, cache_read_tokens,
    cost_usd::DOUBLE AS cost_usd,
    finish_reason, failed, recovered, follows_compaction, remarks.reply AS remark
FROM _model_calls AS call
JOIN _steps USING (n)
JOIN _ids USING (n)
LEFT JOIN remarks USING (said_n)
