-- One row per budget of a session.
SELECT budget AS name, used, allowed, limit_source, state
FROM budgets
WHERE session_id = $session_id
ORDER BY list_position(['tokens_per_turn', 'cost_usd', 'steps', 'seconds'], budget)
