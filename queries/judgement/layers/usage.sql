-- One row per span whose tokens or cost count. An agent's totals count only where no model call under it has any.
CREATE TABLE _usage AS
WITH totals AS (
    SELECT * FROM _spans AS agent
    WHERE role = 'agent'
        AND (input_tokens > 0 OR output_tokens > 0)
        AND NOT EXISTS (
            FROM _model_calls AS call
            WHERE call.run = agent.run AND usage_n IS NOT NULL AND call.depth >= agent.depth
                AND coalesce(call.start_ns <= agent.end_ns AND call.end_ns >= agent.start_ns, true)
        )
)
SELECT
    n, session, run, start_ns, model, provider, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens,
    recorded_cost_usd
FROM _model_calls
WHERE usage_n IS NOT NULL OR recorded_cost_usd IS NOT NULL OR (NOT failed AND run NOT IN (SELECT run FROM totals))
UNION ALL BY NAME
SELECT
    n, session, run, start_ns, provider, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens,
    coalesce(model, (SELECT min(model) FROM _model_calls WHERE _model_calls.run = totals.run)) AS model,
    cost_usd AS recorded_cost_usd
FROM totals
WHERE n NOT IN (SELECT scope_n FROM totals)
UNION ALL BY NAME
SELECT n, session, run, start_ns, cost_usd AS recorded_cost_usd
FROM _spans
WHERE cost_usd IS NOT NULL AND (role = 'embedding' OR tool_n = n)
    -- A tool that runs a sub-agent repeats what that cost.
    AND n NOT IN (SELECT tool_n FROM _model_calls WHERE tool_n IS NOT NULL AND recorded_cost_usd IS NOT NULL);

-- The prices that Python must look up. They can change by the hour.
CREATE VIEW _wanted_rates AS
SELECT DISTINCT model, coalesce(provider, '') AS provider, coalesce(start_ns // 3_600_000_000_000, 0) AS hour
FROM _usage
WHERE recorded_cost_usd IS NULL AND model IS NOT NULL AND input_tokens IS NOT NULL;
