-- title: Tool loop
-- severity: medium
-- needs: arguments, results
-- flags: Four or more identical calls in a row return the same result. Polling that ends in a new result is no loop.
-- why: Each turn of the loop costs a model call and teaches the model nothing.
-- advice: Detect a repeated call in the harness, and tell the model to try something else or stop.
WITH suspects AS (
    SELECT scope_n FROM _tool_calls GROUP BY scope_n, same_call, result.digest HAVING count(*) >= 4
),
in_order AS (
    SELECT
        m, n, scope_n, tool, same_call, result.digest, arguments IS NOT NULL AND result IS NOT NULL AS is_recorded,
        lead(same_call) OVER loop AS next_call,
        row_number() OVER loop - row_number() OVER (PARTITION BY scope_n, same_call, result.digest ORDER BY m) AS streak
    FROM _tool_calls
    SEMI JOIN suspects USING (scope_n)
    WHERE did_run
    WINDOW loop AS (PARTITION BY scope_n ORDER BY m)
)
SELECT
    list(n ORDER BY m)[4] AS n, tool,
    format('{} was called {} times in a row with the same arguments, and returned the same each time.', tool, count(*))
        AS message
FROM in_order
WHERE is_recorded
GROUP BY scope_n, tool, same_call, digest, streak
HAVING count(*) >= 4 AND arg_max_null(next_call, m) IS DISTINCT FROM same_call
