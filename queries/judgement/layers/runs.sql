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
