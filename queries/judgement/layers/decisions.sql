-- One row per call that a framework held back when it paused the run. The pause's text names the calls that wait.
CREATE TABLE _held_calls AS
WITH pauses AS (
    SELECT run, string_agg(stop_text, ' ' ORDER BY n) AS text, min(end_ns) AS paused_ns
    FROM _spans
    WHERE stop = 'paused'
    GROUP BY run
),
waiting AS (
    SELECT
        call, request.run, paused_ns,
        coalesce(contains(text, _calls.call_id) OR contains(text, _calls.tool), false) AS is_named
    FROM _calls
    JOIN _mentions AS request ON request.m = request_m
    JOIN pauses USING (run)
    LEFT JOIN _mentions AS handed ON handed.m = handed_m
    WHERE coalesce(handed.n > (SELECT max(n) FROM _model_calls WHERE run = request.run AND end_ns <= paused_ns), true)
        AND NOT EXISTS (
            FROM _executions
            WHERE _executions.call = _calls.call AND _executions.run = request.run AND start_ns < paused_ns
        )
)
SELECT call, paused_ns
FROM waiting
QUALIFY is_named = bool_or(is_named) OVER (PARTITION BY run)
    AND (is_named OR run NOT IN (SELECT run FROM _executions WHERE is_pause));

-- One row per call for which approval was asked, with its last decision.
-- is_recorded: the trace states the decision. Otherwise it follows from a pause, and from what happened next.
CREATE TABLE _decisions AS
WITH executed AS (
    SELECT
        call,
        min(end_ns) FILTER (is_pause) AS paused_ns,
        min(start_ns) FILTER (is_refusal) AS refused_ns,
        min(start_ns) FILTER (NOT is_pause AND NOT is_refusal) AS ran_ns
    FROM _executions
    GROUP BY call
),
signs AS (
    SELECT
        call, _calls.session, _calls.tool, decided.decision AS said, decided.at_ns AS said_ns,
        coalesce(decided.n, latest.n) AS n,
        decided.arguments, decided.arguments_digest, request.arguments AS requested_arguments,
        coalesce(decided.decision.decision IN ('approved', 'rejected'), false) AS is_recorded,
        coalesce(executed.paused_ns, held.paused_ns) AS paused_at_ns,
        (paused_at_ns IS NOT NULL OR decided.decision.decision = 'paused' OR handed.result.state = 'paused') IS true
            AS was_paused,
        coalesce(refused_ns, if(handed.result.state = 'rejected' AND ran_ns IS NULL, handed.at_ns, NULL)) AS refusal_ns,
        coalesce(ran_ns, if(handed.result.state IS DISTINCT FROM 'paused', handed.at_ns, NULL)) AS resumed_ns,
        coalesce(_calls.asked_ns, paused_at_ns) AS asked_ns
    FROM _calls
    JOIN _mentions AS latest ON latest.m = last_m
    LEFT JOIN _mentions AS request ON request.m = request_m
    LEFT JOIN executed USING (call)
    LEFT JOIN _held_calls AS held USING (call)
    LEFT JOIN _mentions AS decided ON decided.m = decision_m
    LEFT JOIN _mentions AS handed ON handed.m = handed_m
)
SELECT
    call, n, session, tool, arguments, arguments_digest, requested_arguments, is_recorded, asked_ns,
    said.approver, said.approver_type, said.reason, said.scope, said.valid_seconds,
    CASE
        WHEN is_recorded THEN said.decision
        WHEN refusal_ns IS NOT NULL THEN 'rejected'
        WHEN was_paused AND resumed_ns IS NOT NULL THEN 'approved'
        ELSE 'pending'
    END AS decision,
    if(is_recorded, said_ns, coalesce(refusal_ns, if(was_paused, resumed_ns, NULL))) AS decided_ns
FROM signs
WHERE said IS NOT NULL OR was_paused OR refusal_ns IS NOT NULL;
