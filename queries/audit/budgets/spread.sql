-- One row per tenth of the limit, or of the reference line, and standing. Use of 150% or more is one bar.
-- A bar holds its lower edge; the rounding keeps 0.3 / 0.1 from falling just below 3.
SELECT
    limit_source = 'reference' AS is_reference,
    10 * least(floor(round(10 * used / allowed, 6)), 15)::INTEGER AS from_percent,
    standing, count(*) AS sessions
FROM budget_uses
WHERE budget = $of_budget AND used IS NOT NULL AND allowed > 0
GROUP BY ALL
ORDER BY ALL
