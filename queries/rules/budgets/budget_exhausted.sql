-- title: Budget exhausted
-- severity: medium
-- fails the run: yes
-- flags: A budget stopped the run.
-- why: The user did not get what they asked for, and the whole budget was spent on it.
-- advice: See what burned the budget (a loop, retries, one fat result) before you raise the limit.
SELECT
    n, used.budget,
    format(
        'The {} budget stopped the run{}{}',
        MAP {'steps': 'step', 'seconds': 'time', 'tokens_per_turn': 'token', 'cost_usd': 'cost'}[used.budget],
        coalesce(' at ' || _amount(used.budget, used), ''),
        if(
            is_abrupt OR limit_source = 'reference',
            ': ' || _excerpt(text, most := 100),
            ', with a limit of ' || _amount(used.budget, allowed) || '.'
        )
    ) AS message
FROM _budget_stops
JOIN _run_budgets AS used USING (run)
WHERE stopped_it
