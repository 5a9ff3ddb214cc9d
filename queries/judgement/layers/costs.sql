-- One row per row of _usage. cost_usd: from the trace, else by list price; NULL when neither is known.
-- It is a DECIMAL so that sums do not depend on their order.
CREATE TABLE _costs AS
SELECT
    n, session, run, input_tokens, output_tokens, cache_read_tokens,
    try_cast(coalesce(
        recorded_cost_usd,
        (
            (input_tokens - coalesce(cache_read_tokens, 0) - coalesce(cache_write_tokens, 0)) * rate.input
            + coalesce(cache_read_tokens, 0) * rate.cache_read
            + coalesce(cache_write_tokens, 0) * rate.cache_write
            + output_tokens * rate.output
        ) / 1e6
    ) AS DECIMAL(18, 9)) AS cost_usd
FROM _usage
LEFT JOIN _rates AS rate
    ON rate.model = _usage.model
    AND rate.provider = coalesce(_usage.provider, '')
    AND rate.hour = coalesce(start_ns // 3_600_000_000_000, 0)
    AND input_tokens > rate.above_tokens
    AND input_tokens <= rate.up_to_tokens;
