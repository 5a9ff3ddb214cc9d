-- One row per tenth of the limit, or of the reference line, and standing. Use of over 150% is one bar.
-- A bar holds its upper edge, so that a run which stops on its limit is drawn inside it.
SELECT
    limit_source = 'reference' AS is_reference,
    10 * greatest(0, least(ceil(round(10 * used / allowed, 6)) - 1, 15))::INTEGER AS from_percent,
    standing, count(*) AS sessions
FROM budget_uses
WHERE budget = $of_budget AND used IS NOT NULL AND allowed > 0
GROUP BY ALL
ORDER BY ALL
