-- One row per attempt, set among its neighbours: whether it was recovered, and whether it is a retry.
-- same_call: equal for calls with the same tool and arguments. Calls whose arguments were not recorded all look alike.
CREATE TABLE _tool_calls AS
WITH keyed AS (
    SELECT
        m, session, run, scope_n, call, tool, outcome, cause, start_ns, end_ns, arguments_digest,
        result.has_data AND outcome IN ('ok', 'degraded') AS gave_data,
        outcome = 'error' OR (outcome = 'not_run' AND call IN (SELECT call FROM _decisions WHERE decision = 'rejected'))
            AS was_turned_down,
        hash(tool, arguments_digest) AS same_call
    FROM _outcomes
),
successes AS (
    SELECT
        run, same_call, any_value(session) AS session, any_value(tool) AS tool,
        max(m) AS m, max(start_ns) AS start_ns, max(m) FILTER (gave_data) AS with_data_m
    FROM keyed
    WHERE outcome IN ('ok', 'degraded')
    GROUP BY run, same_call
),
in_sequence AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY session ORDER BY m) AS position,
        lag(m) OVER loop AS previous_m,
        coalesce(
            lag(was_turned_down) OVER loop
            AND (call = lag(call) OVER loop OR (same_call = lag(same_call) OVER loop AND arguments_digest IS NOT NULL))
            AND start_ns >= coalesce(lag(end_ns) OVER loop, lag(start_ns) OVER loop + 1),
            false
        ) AS is_retry
    FROM keyed
    WINDOW loop AS (PARTITION BY scope_n ORDER BY m)
),
retries AS (
    SELECT m, previous_m, row_number() OVER (PARTITION BY first_m ORDER BY retry.m) AS retry_number
    FROM (SELECT m, scope_n, previous_m FROM in_sequence WHERE is_retry) AS retry
    ASOF JOIN (SELECT m AS first_m, scope_n FROM in_sequence WHERE NOT is_retry) AS first_attempt
        ON first_attempt.scope_n = retry.scope_n AND retry.m > first_attempt.first_m
)
SELECT
    _outcomes.*, keyed.same_call, keyed.position, retries.previous_m AS retry_of_m,
    coalesce(retry_number, 0) AS retry_number,
    is_failure AND NOT is_red AS hidden,
    _outcomes.outcome = 'error' AND coalesce(
        keyed.m < again.m
        -- This is how agents explore, so other arguments will do.
        OR (
            _outcomes.cause IN ('schema_invalid', 'not_found', 'nonzero_exit') AND keyed.m < any_arguments.m
            AND coalesce(
                any_arguments.start_ns > keyed.end_ns - 1_000_000, any_arguments.start_ns > keyed.start_ns, true
            )
        ),
        false
    ) AS recovered,
    -- The model had to answer without what this call should have told it.
    NOT recovered AND (_outcomes.outcome = 'error' OR (
        is_empty AND did_run AND NOT is_vouched_for AND coalesce(keyed.m > again.with_data_m, true)
    )) AS left_a_gap,
    coalesce(requires_approval, risk_class IN (SELECT unnest(gated_classes) FROM _policy)) AS is_gated,
    -- The harness turned the call away before the tool did anything.
    did_run AND NOT coalesce(
        contract_status IN ('denied', 'schema_invalid')
        OR lower(error_type) IN ('permission_denied', 'schema_invalid', 'budget_exceeded')
        OR (NOT has_span AND _outcomes.cause IN ('permission_denied', 'schema_invalid')),
        false
    ) AS took_effect
FROM _outcomes
JOIN in_sequence AS keyed USING (m)
LEFT JOIN retries USING (m)
LEFT JOIN successes AS again
    ON again.run = keyed.run AND again.same_call = keyed.same_call
LEFT JOIN (SELECT session, tool, max(m) AS m, max(start_ns) AS start_ns FROM successes GROUP BY ALL) AS any_arguments
    ON any_arguments.session = keyed.session AND any_arguments.tool = keyed.tool;

-- One row per retry, beside the attempt that it repeats.
CREATE VIEW _retries AS
SELECT
    retry.n, retry.run, retry.tool, retry.retry_number, retry.idempotent, retry.did_run,
    coalesce(failed.cause, if(failed.did_run, NULL, 'approval_rejected')) AS cause,
    (retry.start_ns - failed.end_ns) / 1e6 AS waited_ms,
    failed.n AS failed_n
FROM _tool_calls AS retry
JOIN _tool_calls AS failed ON failed.m = retry.retry_of_m;

-- One row per run in which the model asked for tools and went on, although nothing else shows a call.
CREATE TABLE _unseen_calls AS
SELECT run, any_value(session) AS session, min(n) FILTER (asks_for_tools) AS asked_n
FROM _model_calls
WHERE run NOT IN (SELECT run FROM _mentions UNION SELECT run FROM _spans WHERE is_control_flow)
GROUP BY run
HAVING asked_n < max(n);

DROP TABLE _outcomes;
