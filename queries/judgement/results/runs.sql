SELECT
    agent.session_id, agent.trace_id, row_number() OVER (PARTITION BY _runs.session ORDER BY run) AS turn,
    _time(_runs.start_ns) AS start_time, (_runs.end_ns - _runs.start_ns) / 1e6 AS duration_ms, agent.agent,
    verdict, reason, cause.span_id AS cause_span_id, stop_reason, is_abrupt AS stopped_abruptly,
    asked.question, asked.span_id AS question_span_id, said.reply AS answer, answered.span_id AS answer_span_id
FROM _runs
JOIN _verdicts USING (run)
LEFT JOIN _budget_stops USING (run)
JOIN (SELECT n, session_id, trace_id, agent FROM _spans) AS agent ON agent.n = coalesce(agent_n, last_step_n, root_n)
LEFT JOIN _ids AS cause ON cause.n = cause_n
LEFT JOIN (SELECT n, span_id, question FROM _spans) AS asked ON asked.n = question_n
LEFT JOIN (SELECT n, reply FROM _spans) AS said ON said.n = said_n
LEFT JOIN _ids AS answered ON answered.n = answer_n
