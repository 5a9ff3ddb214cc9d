-- One row per selected session and budget. span_id: the finding's, for an overrun or a stop.
-- standing: overrun, exhausted, muted (either, with its finding muted), unknown, no_limit, near or within.
WITH flagged AS (
    SELECT
        trace_id, if(rule = 'budget_overrun', 'overrun', 'exhausted') AS state,
        arg_min(span_id, (muted, start_time, span_id)) AS span_id, bool_and(muted) AS muted
    FROM findings
    WHERE rule IN ('budget_overrun', 'budget_exhausted')
    GROUP BY ALL
)
SELECT
    session_id, budgets.trace_id, span_id, start_time, agent, verdict, cost_usd, budget, used, allowed, limit_source,
    budgets.state,
    CASE
        WHEN muted THEN 'muted'
        WHEN budgets.state IN ('overrun', 'exhausted') THEN budgets.state
        WHEN used IS NULL THEN 'unknown'
        WHEN limit_source = 'reference' THEN 'no_limit'
        ELSE budgets.state
    END AS standing
FROM budgets
JOIN selected USING (session_id)
LEFT JOIN flagged ON flagged.trace_id = budgets.trace_id AND flagged.state = budgets.state
