-- One row per run and budget. With sub-agents, steps are those of the agent nearest its limit.
CREATE TABLE _run_budgets AS
WITH loops AS (
    SELECT
        run, max(step) AS steps, max(limit_steps) AS limit_steps, max(limit_seconds) AS limit_seconds,
        max(tokens) AS tokens, arg_max(limit_tokens, tokens) AS limit_tokens, max(limit_cost_usd) AS limit_cost_usd,
        max(step) / coalesce(max(allowed_steps), 25) AS share_of_steps
    FROM _steps
    GROUP BY run, scope_n
),
totals AS (
    SELECT
        run,
        arg_max({steps: steps, allowed: limit_steps}, (share_of_steps, steps)) AS longest,
        max(tokens) AS tokens, max(limit_tokens) AS limit_tokens, max(limit_seconds) AS limit_seconds,
        max(limit_cost_usd) AS limit_cost_usd
    FROM loops
    GROUP BY run
),
uses AS (
    SELECT run, _runs.session, unnest([
        {
            budget: 'steps', used: longest.steps::DOUBLE,
            in_trace: coalesce(longest.allowed, agent.limit_steps), in_policy: _policy.steps, reference: 25.0
        },
        {
            budget: 'seconds', used: (end_ns - start_ns - coalesce(waited_ns, 0)) / 1e9,
            in_trace: coalesce(agent.limit_seconds, totals.limit_seconds), in_policy: _policy.seconds, reference: 120.0
        },
        {
            budget: 'tokens_per_turn', used: tokens,
            in_trace: coalesce(totals.limit_tokens, agent.limit_tokens), in_policy: _policy.tokens_per_turn,
            reference: 8000.0
        },
        {
            budget: 'cost_usd', used: _spending.cost_usd,
            in_trace: coalesce(agent.limit_cost_usd, totals.limit_cost_usd), in_policy: _policy.cost_usd, reference: 0.5
        }
    ], max_depth := 2)
    FROM _runs
    LEFT JOIN totals USING (run)
    LEFT JOIN _spending USING (session)
    LEFT JOIN (SELECT run, sum(waited_ns) AS waited_ns FROM _waits GROUP BY run) USING (run)
    LEFT JOIN (SELECT * EXCLUDE (run, session) FROM _tree) AS agent ON agent.n = agent_n
    CROSS JOIN _policy
),
measured AS (
    SELECT
        run, session, budget, if(used >= 0, used, NULL) AS used,
        coalesce(in_trace, in_policy, reference)::DOUBLE AS allowed,
        CASE WHEN in_trace IS NOT NULL THEN 'trace' WHEN in_policy IS NOT NULL THEN 'policy' ELSE 'reference' END
            AS limit_source
    FROM uses
),
exhausted AS (
    -- A stop that does not name its budget is put down to the one that was most used.
    SELECT
        run,
        coalesce(any_value(stop.budget), arg_max(measured.budget, (coalesce(used / allowed, 0), measured.budget)))
            AS budget
    FROM _budget_stops AS stop
    JOIN measured USING (run)
    GROUP BY run
)
SELECT
    measured.*,
    exhausted.run IS NOT NULL AS stopped_it,
    CASE
        WHEN _overruns.n IS NOT NULL THEN 'overrun'
        WHEN stopped_it THEN 'exhausted'
        WHEN measured.used >= 0.8 * measured.allowed THEN 'near'
        WHEN measured.used IS NOT NULL THEN 'within'
    END AS state
FROM measured
LEFT JOIN _overruns USING (run, budget)
LEFT JOIN exhausted USING (run, budget);
