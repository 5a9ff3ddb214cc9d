-- One row per thing that keeps a run from being healthy, with the verdict that it leads to.
-- priority: among problems with the same verdict, the lowest gives the run's reason.
CREATE TABLE _problems AS
WITH doubtful_calls AS (
    SELECT
        run, n, tool, template, outcome, recovered, is_empty, is_red, exception_type, _gist(evidence) AS gist,
        (has_span AND n IN (SELECT tool_n FROM _reds)) OR red_above IN (SELECT n FROM _reds) AS shows_red
    FROM _tool_calls
    WHERE outcome IN ('error', 'degraded', 'unverified')
),
calls AS (
    SELECT
        run, n, tool, template,
        CASE
            WHEN recovered THEN 'recovered_call'
            WHEN outcome = 'error' THEN 'failed_call'
            WHEN outcome = 'degraded' THEN 'partial_result'
            ELSE 'unverified_call'
        END AS kind,
        shows_red,
        tool || CASE
            WHEN outcome = 'unverified' AND is_empty THEN ' came back empty: a true zero, or a swallowed error.'
            WHEN outcome = 'unverified' THEN ' may have failed: its result was not recorded.'
            WHEN recovered THEN ' failed, and worked later: ' || gist
            WHEN outcome = 'degraded' THEN ' returned only part of its result: ' || gist
            WHEN is_red OR shows_red THEN ' failed: ' || gist
            ELSE ' failed behind a green span: ' || gist
        END AS sentence,
        exception_type, 2 AS priority
    FROM doubtful_calls
),
model_calls AS (
    SELECT
        run, n, error_template AS template, if(recovered, 'recovered_model_call', 'failed_model_call') AS kind,
        n IN (SELECT n FROM _reds) OR red_above IN (SELECT n FROM _reds) AS shows_red,
        if(recovered, 'A model call failed, and a later one worked', 'A model call failed')
            || coalesce(': ' || _excerpt(error_text), '.') AS sentence,
        exception_type, 3 AS priority
    FROM _model_calls
    WHERE failed
),
of_the_run AS (
    SELECT
        run, n, 'crash' AS kind, template, shows_red,
        'The run crashed' || coalesce(': ' || _excerpt(text), '.') AS sentence, 4 AS priority
    FROM _crashes
    WHERE run NOT IN (SELECT run FROM _budget_stops)
    UNION ALL
    SELECT
        run, last_step_n, 'no_answer', NULL,
        run IN (SELECT run FROM _reds WHERE role <> 'request' OR tool_n IS NOT NULL),
        'The run ended without an answer.', 5
    FROM _runs
    WHERE stop_reason = 'no_answer'
    UNION ALL
    SELECT
        run, n, 'cut_off', NULL, false,
        'The answer was cut off '
            || if(finish_reason = 'length', 'at the limit for output tokens.', 'by a content filter.'),
        1
    FROM _model_calls
    WHERE finish_reason IN ('length', 'content_filter') AND n IN (SELECT answer_n FROM _runs)
    UNION ALL
    SELECT run, asked_n, 'nothing_recorded', NULL, false, 'The model used tools, and their calls were not recorded.', 5
    FROM _unseen_calls
    UNION ALL
    SELECT run, root_n, 'nothing_recorded', NULL, false, 'No model call or tool call was recorded.', 5
    FROM _runs
    WHERE session NOT IN (SELECT session FROM _model_calls UNION SELECT session FROM _tool_calls) AND answer_n IS NULL
),
found AS (
    SELECT
        run, n, rule AS kind, tool, cause_n, message AS sentence, 1 AS priority,
        n IN (SELECT n FROM _reds) OR red_above IN (SELECT n FROM _reds)
            OR (family = 'budgets' AND run IN (SELECT run FROM _reds WHERE stop IS NOT NULL))
            OR cause_n IN (SELECT tool_n FROM _reds WHERE tool_n IS NOT NULL) AS shows_red
    FROM _findings
    -- Muting says that the rule misreads these answers. A run that stopped short has failed all the same.
    WHERE fails_the_run AND NOT (muted AND family = 'answers')
)
SELECT
    problem.* EXCLUDE (shows_red, exception_type),
    session,
    CASE
        WHEN kind IN ('unverified_call', 'nothing_recorded') THEN 'unverified'
        WHEN kind IN ('recovered_call', 'recovered_model_call', 'partial_result', 'cut_off') THEN 'degraded'
        WHEN shows_red THEN 'erroring'
        ELSE 'silent_failure'
    END AS verdict
FROM (
    FROM calls UNION ALL BY NAME FROM model_calls UNION ALL BY NAME FROM of_the_run UNION ALL BY NAME FROM found
) AS problem
JOIN _runs USING (run)
-- A call that the user's stop cut short has not failed.
WHERE (stop_reason = 'interrupted' AND exception_type = interrupted_by) IS NOT true;
