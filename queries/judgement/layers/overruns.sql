-- One row per run and budget: the first model call that began although the limit had been reached.
-- The call that closes a run after a budget stop is no overrun.
CREATE TABLE _overruns AS
WITH open_steps AS (
    SELECT * FROM _steps
    WHERE n NOT IN (SELECT answer_n FROM _runs JOIN _budget_stops USING (run) WHERE answer_n IS NOT NULL)
),
late AS (
    SELECT n, run, session, 'steps' AS budget, step - 1 AS used, allowed_steps AS allowed
    FROM open_steps WHERE step > allowed_steps
    UNION ALL
    SELECT n, run, session, 'seconds', seconds_before, allowed_seconds
    FROM open_steps WHERE seconds_before >= allowed_seconds
    UNION ALL
    SELECT n, run, session, 'tokens_per_turn', previous_tokens, allowed_tokens
    FROM open_steps WHERE previous_tokens >= allowed_tokens AND previous_run = run AND NOT follows_compaction
    UNION ALL
    SELECT n, run, session, 'cost_usd', cost_before_usd, allowed_cost_usd
    FROM open_steps WHERE cost_before_usd >= allowed_cost_usd
)
SELECT * FROM late
QUALIFY n = min(n) OVER (PARTITION BY budget, if(budget = 'cost_usd', session, run));
