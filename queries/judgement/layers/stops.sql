-- One row per run that a budget stopped. budget: NULL when the trace does not say which.
-- is_abrupt: the stop came as an exception.
CREATE TABLE _budget_stops AS
WITH stated AS (
    SELECT
        run,
        min(n) AS n,
        arg_min(nullif(stop, 'budget'), n) AS budget,
        arg_min(stop_text, n) AS text,
        bool_or(raised OR (is_red AND NOT stop_is_declared AND stop_text = error_text)) IS true AS is_abrupt,
        bool_or(tool_n IS NULL) AS stopped_the_run
    FROM _spans
    WHERE stop IN ('steps', 'seconds', 'tokens_per_turn', 'cost_usd', 'budget')
    GROUP BY run
    -- A tool's own error, which went on to crash the run, speaks of the tool's limits.
    HAVING bool_or(tool_n IS NOT NULL OR stop_is_declared)
        OR (run, coalesce(min(error_text), '')) NOT IN (
            SELECT (run, error_text) FROM _executions WHERE error_text <> ''
        )
),
-- A framework that reaches its own limit makes one more call to close with, or returns without an answer.
implied AS (
    SELECT
        run, max(n) AS n, 'steps' AS budget, format('the framework''s limit of {} steps', limit_steps::BIGINT) AS text,
        false AS is_abrupt, min(depth) < 1000 AS stopped_the_run
    FROM _model_calls
    WHERE limit_is_frameworks AND NOT failed
    GROUP BY run, scope_n, limit_steps
    HAVING count(*) = limit_steps + 1 OR (
        count(*) = limit_steps
        AND max(n) IN (SELECT last_step_n FROM _endings WHERE answer_n IS NULL AND NOT awaits_a_tool)
        AND arg_max(asks_for_tools, n)
        AND run NOT IN (SELECT run FROM _spans WHERE stop IS NOT NULL OR (role = 'agent' AND is_red))
    )
)
SELECT * FROM (SELECT *, 1 AS priority FROM stated UNION ALL SELECT *, 2 FROM implied)
QUALIFY row_number() OVER (PARTITION BY run ORDER BY priority, n) = 1;

-- One row per run whose agent or root span failed.
CREATE TABLE _crashes AS
SELECT
    run, max(n) AS n, bool_or(is_red) IS true AS shows_red,
    arg_max(coalesce(error_text, stop_text), n) AS text, arg_max(error_template, n) AS template
FROM _spans
WHERE tool_n IS NULL AND is_log IS NULL AND is_control_flow IS NULL AND (
    stop = 'error' OR (
        (stop IS NULL OR run NOT IN (SELECT run FROM _budget_stops))
        AND (role = 'agent' OR (role = 'other' AND parent_n IS NULL))
        AND (
            n IN (SELECT n FROM _reds)
            OR (role = 'agent' AND error_type IS NOT NULL AND is_red IS NULL)
            OR (raised AND run NOT IN (SELECT run FROM _endings WHERE answer_n IS NOT NULL))
        )
    )
)
GROUP BY run;
