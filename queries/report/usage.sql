-- One row for all the selected sessions, then one per service. A sum of costs leaves out the unknown ones.
SELECT
    service,
    {sessions: count(*), priced: count(cost_usd), cost_usd: sum(cost_usd)} AS spend,
    count(*) FILTER (verdict IN ('erroring', 'silent_failure') AND status IS DISTINCT FROM 'false_alarm') AS failed,
    median(cost_usd) AS median_cost_usd,
    median(active_seconds) AS median_seconds,
    quantile_cont(active_seconds, 0.95) AS p95_seconds
FROM selected
LEFT JOIN reviews USING (session_id)
GROUP BY ROLLUP (service)
ORDER BY grouping(service) DESC, failed DESC, count(*) DESC, service
