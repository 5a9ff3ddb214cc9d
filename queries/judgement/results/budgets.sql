SELECT session_id, trace_id, budget, used, allowed, limit_source, state
FROM (
    FROM _run_budgets
    QUALIFY row_number() OVER (
        PARTITION BY session, budget
        ORDER BY state = 'overrun' DESC, stopped_it DESC, used / allowed DESC, limit_source DESC, run DESC
    ) = 1
)
JOIN _ids ON n = run
