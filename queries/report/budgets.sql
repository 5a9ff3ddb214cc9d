-- One row per budget, counting sessions. A reference line is no limit, so nothing is near it.
SELECT
    budget,
    count(*) FILTER (state = 'overrun') AS overrun,
    count(*) FILTER (state = 'exhausted') AS exhausted,
    count(*) FILTER (state = 'near' AND limit_source <> 'reference') AS near,
    count(*) FILTER (limit_source = 'reference') AS without_limit,
    count(*) FILTER (state IS NULL) AS unknown
FROM budgets
SEMI JOIN selected USING (session_id)
GROUP BY budget
ORDER BY list_position(['steps', 'seconds', 'tokens_per_turn', 'cost_usd'], budget)
