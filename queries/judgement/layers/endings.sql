-- One row per run with a model call or an agent's own reply: how its outermost agent ended.
-- answer_n: the span that answered, NULL if none did. said_n: the span that holds the answer's text.
CREATE TABLE _endings AS
WITH steps AS (
    SELECT
        run,
        arg_max(n, n - depth * 4_000_000_000) AS outermost_n,
        max(n) FILTER (depth < 1000) AS latest_n
    FROM _model_calls
    GROUP BY run
),
last_steps AS (
    -- An outermost agent that ends on a request has handed the conversation over.
    SELECT steps.run, if(outermost.asks_for_tools, coalesce(latest_n, outermost_n), outermost_n) AS n
    FROM steps
    JOIN _model_calls AS outermost ON outermost.n = outermost_n
),
agent_replies AS (
    SELECT run, n, reply FROM _spans
    WHERE role = 'agent' AND reply <> '' AND tool_n IS NULL
    QUALIFY row_number() OVER (PARTITION BY run ORDER BY depth, n DESC) = 1
),
echoed AS (
    -- The agent's own reply picks the answer out from guardrail and title calls that follow it.
    SELECT agent.run, max(step.n) AS n, arg_max(step.said_n, step.n) AS said_n
    FROM agent_replies AS agent
    JOIN _model_calls AS step USING (run)
    JOIN _spans AS said ON said.n = step.said_n AND said.reply = agent.reply
    WHERE NOT step.asks_for_tools
    GROUP BY agent.run
),
last_calls AS (
    SELECT
        scope_n, max(start_ns) AS start_ns, bool_or(NOT did_run AND NOT is_unanswered AND handed_m IS NULL) AS is_open
    FROM _tool_calls
    GROUP BY scope_n
),
signs AS (
    SELECT
        run, step.n AS last_step_n, step.failed AS last_step_failed, agent_replies.n AS agent_n,
        echoed.n AS echoed_n, echoed.said_n AS echoed_said_n, step.said_n AS step_said_n, step.finish_reason,
        coalesce(last_calls.start_ns >= step.end_ns, false) AS tools_followed,
        coalesce(step.asks_for_tools AND (last_calls.is_open OR NOT tools_followed), false) AS awaits_a_tool,
        NOT step.failed AND NOT step.asks_for_tools AND said.reply IS DISTINCT FROM ''
            AND (said.reply IS NOT NULL OR NOT tools_followed) AS step_answered,
        -- Code that the model wrote, or a tool that it asked for, may deliver the answer in its place.
        CASE
            WHEN step.failed AND contains(step.error_text, agent_replies.reply) THEN NULL  -- the error, passed on
            WHEN NOT step.failed AND said.reply = '' AND agent_replies.n IS NOT NULL THEN step.n
            WHEN tools_followed AND run IN (SELECT run FROM _spans WHERE answers_with_results) THEN step.n
            ELSE agent_replies.n
        END AS deliverer_n
    FROM last_steps
    JOIN _model_calls AS step USING (run, n)
    FULL JOIN agent_replies USING (run)
    LEFT JOIN echoed USING (run)
    LEFT JOIN last_calls ON last_calls.scope_n = step.scope_n
    LEFT JOIN _spans AS said ON said.n = step.said_n
)
SELECT
    run, last_step_n, last_step_failed, awaits_a_tool, finish_reason,
    coalesce(echoed_n, if(step_answered, last_step_n, NULL), if(awaits_a_tool, NULL, deliverer_n)) AS answer_n,
    if(answer_n IS NULL, NULL, coalesce(echoed_said_n, if(step_answered, step_said_n, NULL), agent_n)) AS said_n
FROM signs;
