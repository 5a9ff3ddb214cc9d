-- title: False claim of success
-- severity: high
-- fails the run: yes
-- needs: messages, results
-- flags: The answer says that an action was done, and its call failed or did not run.
-- why: The user walks away believing that a mail was sent or a booking cancelled, and nobody will try again.
-- advice: Return a plain status from the tool, and have the harness check it before the model may confirm the action.
WITH claims AS (
    SELECT _runs.run, answer_n, unnest(actions, max_depth := 2)
    FROM _runs
    JOIN _spans ON n = said_n
    WHERE actions IS NOT NULL
),
attempts AS (
    SELECT claims.*, call.n AS call_n, m, tool, outcome, evidence, recovered
    FROM claims
    JOIN _tool_calls AS call USING (run)
    JOIN _tool_policy AS policy USING (tool)
    WHERE list_contains(policy.actions, action) OR (action = 'any' AND len(policy.actions) > 0)
)
SELECT
    answer_n AS n, tool, call_n AS cause_n,
    format(
        'The answer says "{}", but {} {}', _excerpt(sentence), tool,
        if(outcome = 'not_run', 'did not run.', 'failed: ' || _excerpt(evidence))
    ) AS message
FROM (
    -- If any call of that kind may have worked, the claim may be about that one.
    FROM attempts
    QUALIFY bool_and(outcome = 'not_run' OR (outcome = 'error' AND NOT recovered)) OVER (PARTITION BY run, action)
)
QUALIFY row_number() OVER (PARTITION BY run ORDER BY action = 'any', m DESC, sentence) = 1
