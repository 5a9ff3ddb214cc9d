WITH over_runs AS (
    SELECT
        session,
        arg_max(run, _severity_of(verdict) * 4_000_000_000 + run) AS worst_run,
        max(run) AS last_run,
        min(coalesce(agent_n, last_step_n, root_n)) AS agent_n,
        min(user_n) AS user_n,
        max(question_n) AS question_n,
        min(start_ns) AS start_ns,
        max(end_ns) AS end_ns,
        sum(greatest(end_ns - start_ns, 0)) / 1e9 AS active_seconds,
        count(*) AS runs,
        sum(red_spans) AS red_spans
    FROM _runs
    JOIN _verdicts USING (run)
    GROUP BY session
),
over_model_calls AS (
    SELECT session, count(*) AS model_calls, min(n) AS first_n FROM _model_calls GROUP BY session
),
over_tool_calls AS (
    SELECT
        session,
        count(*) FILTER (did_run) AS tool_calls,
        count(*) FILTER (is_failure) AS failed_calls,
        count(*) FILTER (hidden) AS hidden_calls,
        count(*) FILTER (outcome = 'unverified') AS unverified_calls,
        list_sort(list_distinct(list(tool))) AS tools,
        min(n) AS first_n
    FROM _tool_calls
    GROUP BY session
)
SELECT
    agent.session_id, verdict, reason, cause.trace_id AS cause_trace_id, cause.span_id AS cause_span_id,
    agent.service, agent.service_version, agent.agent, asker.user_id, first_call.instrumentation,
    _time(over_runs.start_ns) AS start_time, _time(over_runs.end_ns) AS end_time, active_seconds, runs,
    coalesce(model_calls, 0) AS model_calls,
    coalesce(tool_calls, 0) AS tool_calls,
    coalesce(failed_calls, 0) AS failed_calls,
    coalesce(hidden_calls, 0) AS hidden_calls,
    coalesce(unverified_calls, 0) AS unverified_calls,
    over_runs.red_spans, _spending.input_tokens, _spending.output_tokens, _spending.cache_read_tokens,
    _spending.cost_usd,
    asked.question, said.reply AS final_answer, last.stop_reason, coalesce(tools, []) AS tools, lacks
FROM over_runs
JOIN _lacks USING (session)
LEFT JOIN over_model_calls USING (session)
LEFT JOIN over_tool_calls USING (session)
LEFT JOIN _spending USING (session)
JOIN _verdicts ON _verdicts.run = worst_run
JOIN _runs AS last ON last.run = last_run
JOIN _spans AS agent ON agent.n = over_runs.agent_n
LEFT JOIN _ids AS cause ON cause.n = cause_n
LEFT JOIN _spans AS asker ON asker.n = over_runs.user_n
LEFT JOIN _spans AS asked ON asked.n = over_runs.question_n
LEFT JOIN _spans AS said ON said.n = last.said_n
LEFT JOIN _spans AS first_call ON first_call.n = coalesce(over_model_calls.first_n, over_tool_calls.first_n)
