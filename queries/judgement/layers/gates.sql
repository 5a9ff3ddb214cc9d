-- One row per attempt that took effect and is gated or was decided on: what allowed it to run.
-- cover: 'own' approval, a 'standing' one for the tool, one 'reused' from the same call made earlier, or NULL.
-- was_rejected: this call, or the same one before it, was rejected and not approved since.
CREATE TABLE _gated_runs AS
WITH decided_calls AS (
    SELECT _decisions.*, same_call, first_m, has_arguments
    FROM _decisions
    JOIN (
        SELECT
            call, min(m) AS first_m, arg_min(same_call, m) AS same_call, bool_or(arguments IS NOT NULL) AS has_arguments
        FROM _tool_calls
        WHERE call IN (SELECT call FROM _decisions)
        GROUP BY call
    ) USING (call)
),
ran AS (
    SELECT
        m, n, call, session, run, tool, agent, start_ns, end_ns, arguments, arguments_digest, same_call, is_gated,
        risk_class,
        -- An approval is spent once its call has worked. Until then a retry may use it.
        coalesce(bool_or(outcome <> 'error') OVER (
            PARTITION BY call ORDER BY m ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ), false) AS ran_before
    FROM _tool_calls
    WHERE took_effect AND (is_gated OR session IN (SELECT session FROM _decisions))
),
standing AS (
    FROM _decisions WHERE decision = 'approved' AND scope = 'always'
)
SELECT
    ran.*,
    own.call IS NOT NULL AND NOT (ran_before AND own.decision = 'approved') AS was_asked,
    -- A tool's span may hold the wait for its approval, but it must not begin in the middle of that wait.
    coalesce(
        own.decided_ns > ran.end_ns
        OR (own.is_recorded AND ran.start_ns BETWEEN own.asked_ns + 50_000_000 AND own.decided_ns - 50_000_000),
        false
    ) AS came_too_late,
    CASE
        WHEN own.decision = 'approved' AND NOT ran_before AND NOT came_too_late THEN 'own'
        WHEN own.decision = 'rejected' THEN NULL
        WHEN standing.call IS NOT NULL THEN 'standing'
        WHEN (own.decision = 'approved' AND ran_before) OR (own.call IS NULL AND earlier.decision = 'approved')
            THEN 'reused'
    END AS cover,
    coalesce(own.decision, earlier.decision) = 'rejected' AS was_rejected,
    own.decision AS own_decision,
    CASE cover WHEN 'own' THEN own.call WHEN 'standing' THEN standing.call ELSE coalesce(own.call, earlier.call) END
        AS covering_call
FROM ran
LEFT JOIN _decisions AS own USING (call)
ASOF LEFT JOIN standing
    ON standing.session = ran.session AND standing.tool = ran.tool AND ran.start_ns >= standing.decided_ns
ASOF LEFT JOIN (FROM decided_calls WHERE has_arguments) AS earlier
    ON earlier.session = ran.session AND earlier.same_call = ran.same_call AND ran.m > earlier.first_m
WHERE ran.is_gated OR own.call IS NOT NULL OR earlier.decision = 'rejected';

-- One row per attempt of a gated tool that nothing allowed to run, and that nobody had refused.
CREATE VIEW _unapproved_runs AS
SELECT * FROM _gated_runs WHERE is_gated AND cover IS NULL AND own_decision IS DISTINCT FROM 'rejected';
