-- One row per mention, with the call that it is about: the `m` of the model's request, or of its first mention.
CREATE TABLE _ledger AS
WITH by_any_id AS (
    -- Some models reuse ids from turn to turn, so an id means its latest request.
    SELECT
        m, n, session, kind, call_id, tool, arguments_digest, inside_n, at_ns, decision.decision,
        CASE WHEN kind = 'request' THEN m WHEN call_id IS NOT NULL THEN coalesce(
            max(if(kind = 'request', m, NULL)) OVER (same_id ORDER BY m),
            min(if(kind = 'request', m, NULL)) OVER same_id
        ) END AS request_m,
        if(call_id IS NULL, m, min(m) OVER same_id) AS first_m
    FROM _mentions
    WINDOW same_id AS (PARTITION BY hash(session, call_id))
),
by_id AS MATERIALIZED (
    SELECT * REPLACE (
        if(kind <> 'request' AND request_m IN (SELECT m FROM _mentions WHERE shares_its_id), NULL, request_m)
            AS request_m
    )
    FROM by_any_id
),
unplaced AS MATERIALIZED (
    SELECT *, _bare_name(tool) AS name FROM by_id WHERE request_m IS NULL
),
open_requests AS (
    -- A request is open until its result is handed over, or the agent asks for that tool again.
    SELECT
        request.m, request.session, _bare_name(request.tool) AS name, request.call_id, request.arguments_digest,
        request.m IN (SELECT request_m FROM by_id WHERE kind = 'execution' AND request_m IS NOT NULL) AS has_its_span,
        coalesce(
            handed.m,
            min(request.m) OVER (
                PARTITION BY request.session, request.tool, model_call.agent ORDER BY request.n
                RANGE BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING
            )
        ) AS closed_m
    FROM by_id AS request
    SEMI JOIN unplaced USING (session)
    JOIN _model_calls AS model_call USING (n)
    LEFT JOIN (SELECT request_m, min(m) AS m FROM by_id WHERE kind = 'result' GROUP BY request_m) AS handed
        ON handed.request_m = request.m
    WHERE request.kind = 'request'
),
candidates AS (
    SELECT
        unplaced.m, unplaced.kind,
        coalesce(
            list(request.m ORDER BY request.m) FILTER (request.arguments_digest = unplaced.arguments_digest),
            list(request.m ORDER BY request.m)
        ) AS requests
    FROM unplaced
    JOIN open_requests AS request USING (session, name)
    WHERE unplaced.m > request.m
        AND coalesce(unplaced.m < request.closed_m, true)
        -- A span may carry its framework's own id in place of the model's.
        AND (coalesce(unplaced.call_id = request.call_id, true) OR (unplaced.kind = 'execution' AND NOT has_its_span))
    GROUP BY ALL
),
by_name AS (
    -- Parallel calls that look alike pair off in order.
    SELECT m, requests[least(row_number() OVER (PARTITION BY kind, requests ORDER BY m), len(requests))] AS request_m
    FROM candidates
),
placed AS MATERIALIZED (
    SELECT
        by_id.*,
        coalesce(by_id.request_m, by_name.request_m) IS NOT NULL AS was_requested,
        coalesce(by_id.request_m, by_name.request_m, first_m) AS call
    FROM by_id
    LEFT JOIN by_name USING (m)
),
executions AS (
    SELECT placed.*, end_ns FROM placed JOIN _spans USING (n) WHERE kind = 'execution'
),
enclosed_decisions AS (
    SELECT decision.m, execution.call
    FROM placed AS decision
    JOIN executions AS execution ON execution.n = decision.inside_n
    WHERE coalesce(decision.call_id = execution.call_id, true)
),
loose_decisions AS (
    -- With neither a request nor a shared id, an approval is for the next run of that tool.
    SELECT decision.m, execution.call
    FROM (FROM placed WHERE kind = 'decision' AND NOT was_requested AND call NOT IN (SELECT call FROM executions))
        AS decision
    ASOF JOIN executions AS execution
        ON execution.session = decision.session AND execution.tool = decision.tool
            AND decision.at_ns <= execution.end_ns
    WHERE (decision.call_id IS NULL OR execution.call_id IS NULL)
        AND (decision.decision <> 'rejected' OR decision.at_ns >= execution.at_ns
            OR decision.arguments_digest = execution.arguments_digest)
),
nameless_errors AS (
    -- An error that names no call answers the latest request that never ran.
    SELECT error.m, request.call
    FROM (FROM placed WHERE kind = 'result' AND tool IS NULL AND call_id IS NULL) AS error
    ASOF JOIN (FROM placed WHERE kind = 'request' AND call NOT IN (SELECT call FROM executions)) AS request
        ON request.session = error.session AND error.m > request.m
)
SELECT m, kind, coalesce(enclosed_decisions.call, loose_decisions.call, nameless_errors.call, placed.call) AS call
FROM placed
LEFT JOIN enclosed_decisions USING (m)
LEFT JOIN loose_decisions USING (m)
LEFT JOIN nameless_errors USING (m);
