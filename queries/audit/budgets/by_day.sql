-- One row per day (UTC) with a selected session.
SELECT
    date_trunc('day', start_time)::TIMESTAMP AS day,
    count(*) FILTER (standing = 'overrun') AS overrun,
    count(*) FILTER (standing = 'exhausted') AS exhausted,
    count(*) FILTER (standing = 'near') AS near
FROM budget_uses
WHERE budget = $of_budget AND start_time IS NOT NULL
GROUP BY day
ORDER BY day
