-- One row per session: its tokens and cost.
-- One unpriced call makes the cost unknown, unless its agent recorded a total.
CREATE TABLE _spending AS
WITH per_run AS (
    SELECT
        session, run,
        sum(input_tokens) AS input_tokens, sum(output_tokens) AS output_tokens,
        sum(cache_read_tokens) AS cache_read_tokens,
        if(count(cost_usd) = count(*), sum(cost_usd), NULL) AS summed_usd
    FROM _costs
    GROUP BY session, run
),
totals AS (
    SELECT run, try_cast(max(cost_usd) AS DECIMAL(18, 9)) AS total_usd FROM _spans WHERE role = 'agent' GROUP BY run
)
SELECT
    session,
    sum(input_tokens)::BIGINT AS input_tokens,
    sum(output_tokens)::BIGINT AS output_tokens,
    sum(cache_read_tokens)::BIGINT AS cache_read_tokens,
    if(count(coalesce(summed_usd, total_usd)) = count(*), sum(coalesce(summed_usd, total_usd))::DOUBLE, NULL)
        AS cost_usd
FROM per_run
LEFT JOIN totals USING (run)
GROUP BY session;
