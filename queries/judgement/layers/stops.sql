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
        OR (run, coalesce(min(error_text), '')) NOT IN (SELECT (run, error_text) FROM _executions WHERE error_text <> '')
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

-- One row per run of a session.
CREATE TABLE _runs AS
WITH signals AS (
    SELECT
        run,
        bool_or(stop = 'paused') AS was_paused,
        bool_or(stop = 'interrupted' AND tool_n IS NULL) AS was_interrupted,
        bool_or(stop = 'interrupted' AND (role = 'agent' OR parent_n IS NULL) AND depth <= 1) AS agent_was_interrupted,
        min(exception_type) FILTER (stop = 'interrupted') AS interrupted_by
    FROM _spans
    WHERE stop IS NOT NULL
    GROUP BY run
),
waiting AS (
    SELECT run FROM _executions WHERE is_pause
    UNION
    SELECT request.run
    FROM _decisions
    JOIN _mentions AS request ON request.m = call
    JOIN _tree AS decided ON decided.n = _decisions.n
    WHERE _decisions.decision = 'pending' OR decided.run <> request.run
)
SELECT
    trace.run, trace.session, trace.start_ns, trace.end_ns, root_n, agent_n, user_n, roles_n, question_n,
    has_session_key, red_spans, last_step_n, answer_n, said_n, interrupted_by,
    CASE
        WHEN stopped_the_run THEN 'budget'
        WHEN agent_was_interrupted OR (was_interrupted AND answer_n IS NULL) THEN 'interrupted'
        WHEN answer_n IS NULL AND _crashes.n IS NOT NULL THEN 'error'
        WHEN answer_n IS NULL AND (was_paused OR trace.run IN (FROM waiting)) THEN 'awaiting_approval'
        WHEN NOT has_root AND NOT (trace.spans = 0 AND finish_reason IS NOT DISTINCT FROM 'stop') THEN 'incomplete'
        WHEN answer_n IS NOT NULL THEN 'answered'
        WHEN last_step_failed THEN 'error'
        WHEN last_step_n IS NULL OR awaits_a_tool THEN 'incomplete'
        ELSE 'no_answer'
    END AS stop_reason
FROM _run_traces AS trace
LEFT JOIN _endings USING (run)
LEFT JOIN signals USING (run)
LEFT JOIN _budget_stops USING (run)
LEFT JOIN _crashes USING (run);
