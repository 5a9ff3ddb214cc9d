-- One row: the spend on sessions that failed, less false alarms, and on those among them that a budget stopped.
WITH spent AS (
    SELECT
        cost_usd,
        session_id IN (SELECT session_id FROM findings WHERE rule = 'budget_exhausted') AS was_stopped
    FROM selected
    LEFT JOIN reviews USING (session_id)
    WHERE verdict IN ('erroring', 'silent_failure') AND status IS DISTINCT FROM 'false_alarm'
)
SELECT
    {sessions: count(*), priced: count(cost_usd), cost_usd: sum(cost_usd)} AS failed,
    {
        sessions: count(*) FILTER (was_stopped), priced: count(cost_usd) FILTER (was_stopped),
        cost_usd: sum(cost_usd) FILTER (was_stopped)
    } AS stopped_by_budget
FROM spent
