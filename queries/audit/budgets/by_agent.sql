-- One row per agent and limit, the most pressed first.
SELECT
    agent, allowed, limit_source, count(*) AS sessions,
    quantile_disc(used, 0.5) AS median, quantile_disc(used, 0.95) AS p95, max(used) AS most,
    count(*) FILTER (standing = 'overrun') AS overrun,
    count(*) FILTER (standing = 'exhausted') AS exhausted,
    count(*) FILTER (standing = 'near') AS near,
    count(*) FILTER (standing = 'unknown') AS unknown
FROM budget_uses
WHERE budget = $of_budget
GROUP BY agent, allowed, limit_source
ORDER BY overrun + exhausted DESC, near DESC, sessions DESC, agent, allowed, limit_source
