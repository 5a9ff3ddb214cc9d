-- One row per thing that burned the budget. cost_usd: of the whole sessions, where it is known.
SELECT
    burner, count(*) AS sessions, sum(cost_usd) AS cost_usd, count(*) - count(cost_usd) AS unpriced,
    list_sort(list_distinct(list(tool))) AS tools
FROM pressed
GROUP BY burner
ORDER BY burner = 'other', sessions DESC, burner
