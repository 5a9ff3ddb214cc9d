-- One row per stretch of a run spent waiting for approval. Waits that overlap are counted once.
CREATE TABLE _waits AS
WITH waits AS (
    SELECT run, call, greatest(asked_ns, _runs.start_ns) AS from_ns, least(decided_ns, end_ns) AS to_ns
    FROM _decisions
    JOIN _tree USING (n)
    JOIN _runs USING (run)
    WHERE asked_ns IS NOT NULL
)
SELECT
    run, to_ns,
    greatest(0, to_ns - greatest(from_ns, max(to_ns) OVER earlier)) AS waited_ns
FROM waits
WINDOW earlier AS (PARTITION BY run ORDER BY from_ns, call ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING);

-- One row per model call: how much of each budget was gone when it began, and the limits that applied.
CREATE TABLE _steps AS
WITH spent AS (
    SELECT n, sum(cost_usd) OVER (PARTITION BY session ORDER BY n) - coalesce(cost_usd, 0) AS cost_before_usd, cost_usd
    FROM _costs
),
waited AS (
    SELECT n, sum(waited_ns) AS waited_ns
    FROM _model_calls JOIN _waits ON _waits.run = _model_calls.run AND to_ns <= start_ns
    GROUP BY n
),
compacted AS (
    SELECT session, agent, at_ns FROM _compactions
),
counted AS (
    SELECT
        step.n, step.session, step.run, scope_n, step.agent, step.start_ns, spent.cost_usd, cost_before_usd,
        limit_steps, limit_seconds, limit_tokens, limit_cost_usd,
        input_tokens + coalesce(output_tokens, 0) AS tokens,
        (step.start_ns - _runs.start_ns - coalesce(waited_ns, 0)) / 1e9 AS seconds_before,
        -- An attempt that failed and was made again is not another step.
        sum((NOT recovered)::INTEGER) OVER (PARTITION BY scope_n ORDER BY step.n) + recovered::INTEGER AS step,
        lag(tokens) OVER same_context AS previous_tokens,
        lag(step.run) OVER same_context AS previous_run,
        lag(step.start_ns) OVER same_context AS previous_ns
    FROM _model_calls AS step
    JOIN _runs USING (run)
    LEFT JOIN spent USING (n)
    LEFT JOIN waited USING (n)
    WINDOW same_context AS (PARTITION BY step.session, step.agent, if(depth < 1000, NULL, scope_n) ORDER BY step.n)
)
SELECT
    counted.* EXCLUDE (previous_ns),
    coalesce(limit_steps, _policy.steps) AS allowed_steps,
    coalesce(limit_seconds, _policy.seconds) AS allowed_seconds,
    coalesce(limit_tokens, _policy.tokens_per_turn) AS allowed_tokens,
    coalesce(limit_cost_usd, _policy.cost_usd) AS allowed_cost_usd,
    EXISTS (
        FROM compacted
        WHERE session = counted.session AND coalesce(agent = counted.agent, true) AND at_ns > previous_ns
            AND at_ns <= start_ns
    ) AS follows_compaction
FROM counted, _policy;
