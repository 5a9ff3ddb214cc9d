-- One row per tool span that is a call of its own, as opposed to a wrapper's inner span or a log of the same call.
CREATE TABLE _call_spans AS
WITH candidates AS (
    SELECT n, session, run, tool, start_ns, end_ns, is_log, is_mcp_client FROM _spans WHERE tool_n = n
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
)
SELECT n FROM candidates ANTI JOIN repeats USING (n);

-- One row per thing that a span says about a tool call. `m` numbers them in time order within a session.
-- A model call is handed its results before it makes its requests.
CREATE TABLE _mentions AS
WITH said AS (
    SELECT
        n, session, run, start_ns, role, tool_n, scope_n,
        unnest(mentions, max_depth := 2), generate_subscripts(mentions, 1) AS place
    FROM _spans
    WHERE mentions IS NOT NULL
),
request_sources AS (
    SELECT arg_min(n, (n <> call_n, n)) AS n
    FROM _model_members
    SEMI JOIN (SELECT n FROM _spans WHERE role = 'model' AND mentions[-1].kind = 'request' OR reply IS NOT NULL) USING (n)
    GROUP BY call_n
),
kept AS (
    SELECT
        said.* REPLACE (
            coalesce(member.call_n, said.n) AS n,
            coalesce(at_ns, model_call.start_ns, said.start_ns) AS at_ns
        )
    FROM said
    LEFT JOIN _model_members AS member USING (n)
    LEFT JOIN _model_calls AS model_call ON model_call.n = member.call_n
    WHERE CASE kind
        WHEN 'execution' THEN said.n IN (FROM _call_spans)
        WHEN 'request' THEN said.n IN (FROM request_sources)
        ELSE true
    END
)
SELECT
    row_number() OVER (
        ORDER BY session, at_ns, list_position(['result', 'request', 'execution', 'decision'], kind), n, place, start_ns
    )::INTEGER AS m,
    * EXCLUDE (place, start_ns, role, tool_n, scope_n),
    -- A decision recorded on or under a tool span is about that call.
    if(kind = 'decision' AND tool_n IN (n, scope_n), tool_n, NULL) AS inside_n
FROM kept;

-- The tools whose policy Python must look up.
CREATE VIEW _wanted_tools AS SELECT DISTINCT tool FROM _mentions WHERE tool IS NOT NULL;
