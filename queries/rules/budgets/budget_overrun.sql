-- title: Budget not enforced
-- severity: high
-- needs: limits, model_calls
-- flags: A model call began although a limit had been reached.
-- why: A limit that does not stop the run bounds nothing, and the next runaway loop will not be stopped either.
-- advice: Check all four budgets before every model call.
SELECT
    n, budget,
    format('A model call began at {}, with a limit of {}.', _amount(budget, used), _amount(budget, allowed)) AS message
FROM _overruns
