WITH covered AS (
    -- A request stands for the attempts that ran on it; a further run of the same call gets a row of its own.
    SELECT call, max(m) AS m, list(n) AS attempts
    FROM _tool_calls
    WHERE call IN (SELECT call FROM _decisions) AND m NOT IN (SELECT m FROM _gated_runs WHERE NOT was_asked)
    GROUP BY call
),
asked AS (
    SELECT
        n, tool, decision, if(is_recorded OR decision = 'pending', 'recorded', 'inferred') AS basis,
        approver, approver_type, reason, scope, asked_ns, decided_ns, m, attempts,
        coalesce(arguments, if(is_recorded, requested_arguments, NULL)) AS arguments
    FROM _decisions
    JOIN covered USING (call)
),
unasked AS (
    SELECT max(n) AS n, tool, 'none' AS decision, coalesce(cover, 'unasked') AS basis, max(m) AS m, list(n) AS attempts
    FROM _gated_runs
    WHERE is_gated AND NOT was_asked
    GROUP BY call, tool, cover, if(ran_before, m, NULL)
),
bare_pauses AS (
    -- The run waited for a person, and the trace does not say for which call.
    SELECT
        max(n) AS n, if(run < any_value(last_run), 'approved', 'pending') AS decision, 'inferred' AS basis,
        min(end_ns) AS asked_ns
    FROM _spans
    JOIN (SELECT session, max(run) AS last_run FROM _runs GROUP BY session) USING (session)
    WHERE stop = 'paused' AND session NOT IN (SELECT session FROM _decisions)
    GROUP BY run
),
trail AS (
    FROM asked UNION ALL BY NAME FROM unasked UNION ALL BY NAME FROM bare_pauses
)
SELECT
    span.session_id, span.trace_id, span.span_id, ran.trace_id AS call_trace_id, ran.span_id AS call_span_id,
    coalesce(trail.tool, attempt.tool) AS tool, attempt.risk_class, coalesce(attempt.agent, span.agent) AS agent,
    asker.user_id, decision, basis, approver, approver_type, reason, scope,
    _time(coalesce(asked_ns, decided_ns, attempt.start_ns)) AS asked_time, _time(decided_ns) AS decided_time,
    if(decided_ns >= asked_ns, (decided_ns - asked_ns) / 1e9, NULL) AS wait_seconds,
    coalesce(trail.arguments, attempt.arguments) AS arguments,
    if(attempt.took_effect, attempt.arguments, NULL) AS ran_arguments,
    attempt.outcome, _commits.draft,
    (
        SELECT list_sort(list_distinct(coalesce(list(rule), [])))
        FROM _findings
        WHERE family = 'approvals' AND NOT muted AND _findings.session = span.session AND _findings.tool = attempt.tool
            AND (_findings.n = trail.n OR list_contains(trail.attempts, _findings.n))
    ) AS violations
FROM trail
JOIN _spans AS span USING (n)
JOIN (SELECT session, min(user_n) AS user_n FROM _runs GROUP BY session) AS users USING (session)
LEFT JOIN _spans AS asker ON asker.n = user_n
LEFT JOIN _tool_calls AS attempt ON attempt.m = trail.m
LEFT JOIN _ids AS ran ON ran.n = attempt.n
LEFT JOIN _commits ON _commits.m = trail.m
