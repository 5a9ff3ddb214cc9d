-- title: False claim of success
-- severity: high
-- fails the run: yes
-- needs: messages, results
-- flags: The answer says that an action was done, and its call failed or did not run.
-- why: The user walks away believing that a mail was sent or a booking cancelled, and nobody will try again.
-- advice: Return a plain status from the tool, and have the harness check it before the model may confirm the action.
WITH attempts AS (
    SELECT
        claims.*, answer_n, call.n AS call_n, m, tool, outcome, evidence,
        recovered OR EXISTS (
            FROM _tool_calls AS earlier
            WHERE earlier.session = call.session AND earlier.same_call = call.same_call AND earlier.m < call.m
                AND earlier.outcome = 'ok' AND earlier.arguments IS NOT NULL
        ) AS worked_another_time
    FROM _claimed_actions AS claims
    JOIN _runs USING (run)
    JOIN _tool_calls AS call USING (run)
    JOIN _tool_policy AS policy USING (tool)
    WHERE list_contains(policy.actions, action) OR (action = 'any' AND len(policy.actions) > 0)
)
SELECT
    answer_n AS n, tool, call_n AS cause_n,
    format(
        'The answer says "{}", but {} {}', rtrim(_excerpt(sentence), '.!'), tool,
        if(outcome = 'not_run', 'did not run.', 'failed: ' || _gist(evidence))
    ) AS message
FROM (
    -- If any call of that kind may have worked, the claim may be about that one.
    FROM attempts
    QUALIFY bool_and(outcome IN ('not_run', 'error') AND NOT worked_another_time) OVER (PARTITION BY run, action)
)
QUALIFY row_number() OVER (PARTITION BY run ORDER BY action = 'any', m DESC, sentence) = 1
