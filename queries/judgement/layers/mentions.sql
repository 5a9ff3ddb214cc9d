-- One row per tool span that is a call of its own, as opposed to a wrapper's inner span or a log of the same call.
CREATE TABLE _call_spans AS
WITH candidates AS (
    SELECT
        n, session, run, tool, start_ns, end_ns, is_log, is_mcp_client,
        mentions[1].call_id AS call_id, mentions[1].arguments_digest AS arguments_digest
    FROM _spans
    WHERE tool_n = n
),
plain AS (
    SELECT * FROM candidates WHERE is_log IS NULL AND is_mcp_client IS NULL
),
repeats AS (
    SELECT log.n FROM candidates AS log SEMI JOIN plain USING (session, tool) WHERE log.is_log
    UNION ALL
    -- An MCP client that lost its context lies beside its tool span, not under it.
    SELECT client.n
    FROM candidates AS client
    SEMI JOIN plain
        ON plain.session = client.session AND suffix(plain.tool, client.tool)
        AND client.start_ns BETWEEN plain.start_ns AND plain.end_ns
    WHERE client.is_mcp_client
    UNION ALL
    -- So may a second instrumentation's span for the same attempt.
    SELECT second.n
    FROM plain AS second
    SEMI JOIN plain AS first
        ON first.run = second.run AND first.call_id = second.call_id AND first.tool = second.tool
        AND coalesce(first.arguments_digest = second.arguments_digest, true)
        AND second.n > first.n AND second.start_ns < (first.start_ns // 2 + first.end_ns // 2)
)
SELECT n FROM candidates ANTI JOIN repeats USING (n);

-- One row per thing that a span says about a tool call.
CREATE TABLE _said AS
SELECT rowid::INTEGER + 1 AS n, unnest(mentions, max_depth := 2) FROM _normal;

-- One row per mention that counts. `m` numbers them in time order within a session, and a model call is handed its
-- results before it makes its requests. Where several spans speak for a model call, the requests of one are kept.
CREATE TABLE _mention_order AS
WITH request_sources AS (
    SELECT arg_min(n, if(n = call_n, 0, n)) AS n
    FROM _model_members
    SEMI JOIN (FROM _said WHERE kind = 'request') USING (n)
    GROUP BY call_n
),
before_questions AS (
    -- Where each message is a log record, every model call repeats the calls of earlier turns.
    SELECT n, run
    FROM _spans
    WHERE role = 'message' AND model_above IS NOT NULL
    QUALIFY n < max(n) FILTER (question IS NOT NULL) OVER (PARTITION BY model_above)
),
requested AS (
    SELECT (run, call_id)
    FROM _said
    JOIN _tree USING (n)
    WHERE kind = 'request' AND run IN (SELECT run FROM before_questions)
),
kept AS (
    SELECT
        _said.rowid AS said_row, span.session, span.run, coalesce(member.call_n, _said.n) AS n,
        coalesce(at_ns, model_call.start_ns, span.start_ns) AS at_ns,
        list_position(['result', 'no_result', 'request', 'execution', 'decision'], kind) AS kind_order,
        -- A decision recorded on or under a tool span is about that call.
        if(kind = 'decision' AND span.tool_n IN (_said.n, span.scope_n), span.tool_n, NULL) AS inside_n
    FROM _said
    JOIN (SELECT n, session, run, start_ns, tool_n, scope_n FROM _spans) AS span USING (n)
    LEFT JOIN _model_members AS member USING (n)
    LEFT JOIN _model_calls AS model_call ON model_call.n = member.call_n
    WHERE CASE kind
        WHEN 'execution' THEN _said.n IN (FROM _call_spans)
        WHEN 'request' THEN _said.n IN (FROM request_sources)
        ELSE _said.n NOT IN (SELECT n FROM before_questions) OR (span.run, call_id) IN (FROM requested)
    END
)
SELECT
    row_number() OVER (ORDER BY session, at_ns, kind_order, n, said_row)::INTEGER AS m,
    * EXCLUDE (kind_order)
FROM kept;

CREATE TABLE _mentions AS
SELECT _mention_order.* EXCLUDE (said_row), _said.* EXCLUDE (n, at_ns)
FROM _said
JOIN _mention_order ON said_row = _said.rowid;

-- The tools whose policy Python must look up.
CREATE VIEW _wanted_tools AS SELECT DISTINCT tool FROM _mentions WHERE tool IS NOT NULL;
