-- One row per answer given after a call failed or came back empty: the only ones that the number rules can fire on.
CREATE TABLE _doubted_answers AS
SELECT
    run, _runs.session, answer_n,
    arg_max(n, (outcome = 'error', m)) AS cause_n,
    arg_max(tool, (outcome = 'error', m)) AS tool,
    if(bool_or(outcome = 'error'), 'failed', 'came back empty') AS what_happened
FROM _runs
JOIN _tool_calls USING (run)
WHERE left_a_gap AND said_n IS NOT NULL
GROUP BY run, _runs.session, answer_n;

-- Each such answer beside its run's results. Most of them state only what those hold, and need no closer look.
CREATE VIEW _answers_to_skim AS
SELECT run, reply, results
FROM (SELECT run, list(result.text) AS results FROM _tool_calls SEMI JOIN _doubted_answers USING (run) GROUP BY run)
JOIN (SELECT run, reply FROM _runs JOIN (SELECT n AS said_n, reply FROM _spans) USING (said_n)) USING (run);

-- For a closer look at some runs: their sessions' turns up to them, those turns' calls, and the runs' prompts.
CREATE MACRO _turns_up_to(runs) AS TABLE
SELECT session, run, asked.question, said.reply
FROM _runs
JOIN (
    SELECT session, max(run) AS last_run FROM _runs WHERE run IN (SELECT unnest(runs)) GROUP BY session
) USING (session)
LEFT JOIN (SELECT n, question FROM _spans) AS asked ON asked.n = question_n
LEFT JOIN (SELECT n, reply FROM _spans) AS said ON said.n = said_n
WHERE run <= last_run
ORDER BY run;

CREATE MACRO _calls_up_to(runs) AS TABLE
SELECT run, tool, outcome, left_a_gap, arguments, result.text, result.characters
FROM _tool_calls
WHERE did_run AND session IN (SELECT session FROM _runs WHERE run IN (SELECT unnest(runs)))
ORDER BY m;

CREATE MACRO _prompts_of(runs) AS TABLE
SELECT run, content
FROM (
    SELECT run, coalesce(member.n, answer_n) AS n
    FROM _runs
    LEFT JOIN _model_members AS member ON call_n = answer_n
    WHERE run IN (SELECT unnest(runs))
)
JOIN _ids USING (n)
JOIN _input USING (trace_id, span_id)
WHERE content <> ''
ORDER BY n DESC;

-- The answers that could claim an action that did not happen.
CREATE VIEW _answers_to_read AS
SELECT _runs.run, reply
FROM _runs
JOIN _spans ON n = said_n
WHERE _runs.run IN (
    SELECT run
    FROM _tool_calls
    JOIN _tool_policy USING (tool)
    WHERE len(actions) > 0 AND (outcome = 'not_run' OR (outcome = 'error' AND NOT recovered))
);
