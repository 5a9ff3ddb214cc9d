-- One row per span of the normal form, in time order within a session. Sorting is cheaper while a row is one text.
CREATE TABLE _normal AS
SELECT session_id, unnest(from_json(row, _structure()))
FROM (SELECT session_id, row FROM _input ORDER BY hash(session_id), start_ns, end_ns, hash(span_id, trace_id));

-- Later layers join on integers. `n` is a span's place in that order; `run` is the first `n` of its trace, and
-- `session` the first of its session.
CREATE TABLE _numbered AS
WITH ordered AS NOT MATERIALIZED (
    SELECT
        rowid::INTEGER + 1 AS n, session_id, trace_id, span_id, parent_span_id, role, tool, agent,
        coalesce(is_mcp OR is_log, false) AS repeats_a_call,
        coalesce(is_red, false) AND is_control_flow IS NULL AS is_alarming,
        limit_steps, limit_is_frameworks, limit_seconds, limit_tokens, limit_cost_usd
    FROM _normal
),
runs AS (
    SELECT trace_id, min(n) AS run, min(min(n)) OVER (PARTITION BY session_id) AS session
    FROM ordered
    GROUP BY trace_id, session_id
)
SELECT
    span.* EXCLUDE (session_id, trace_id, span_id, parent_span_id), runs.run, runs.session,
    nullif(parent.n, span.n) AS parent_n
FROM ordered AS span
JOIN runs USING (trace_id)
LEFT JOIN ordered AS parent ON parent.trace_id = span.trace_id AND parent.span_id = span.parent_span_id;

-- One row per span that can be reached from a root: what it inherits from the spans above it.
-- tool_n: the tool call that it is, or is part of. A tool span inside one for the same tool is that call again.
-- scope_n: the agent or tool call whose loop it is a step of.
-- model_above, outermost_model: model spans around it, within its scope.
-- depth: 1 per agent and 1000 per tool call around it, so the outermost agent's own work is below 1000.
CREATE TABLE _inherited AS
WITH RECURSIVE walk AS (
    SELECT
        n, role, is_alarming,
        if(role = 'tool', n, NULL) AS tool_n,
        if(role = 'tool', tool, NULL) AS tool,
        NULL::INTEGER AS scope_n,
        if(role IN ('agent', 'tool'), n, NULL) AS scope_below,
        NULL::INTEGER AS model_above,
        if(role = 'model', n, NULL) AS outermost_model,
        NULL::INTEGER AS red_above,
        if(role = 'agent', 1, 0)::BIGINT AS depth,
        agent, limit_steps, limit_is_frameworks, limit_seconds, limit_tokens, limit_cost_usd
    FROM _numbered
    WHERE parent_n IS NULL

    UNION ALL

    SELECT
        child.n, child.role, child.is_alarming,
        if(starts_call, child.n, parent.tool_n),
        if(starts_call, child.tool, parent.tool),
        parent.scope_below,
        if(starts_call OR child.role = 'agent', child.n, parent.scope_below),
        CASE WHEN child.role NOT IN ('agent', 'tool') THEN if(parent.role = 'model', parent.n, parent.model_above) END,
        CASE
            WHEN child.role = 'model' THEN coalesce(parent.outermost_model, child.n)
            WHEN child.role NOT IN ('agent', 'tool') THEN parent.outermost_model
        END,
        if(parent.is_alarming, parent.n, parent.red_above),
        parent.depth + if(child.role = 'agent', 1, 0) + if(parent.tool_n = parent.n, 1000, 0),
        coalesce(child.agent, parent.agent),
        coalesce(child.limit_steps, parent.limit_steps),
        if(child.limit_steps IS NULL, parent.limit_is_frameworks, child.limit_is_frameworks),
        coalesce(child.limit_seconds, parent.limit_seconds),
        coalesce(child.limit_tokens, parent.limit_tokens),
        coalesce(child.limit_cost_usd, parent.limit_cost_usd)
    FROM walk AS parent
    JOIN _numbered AS child ON child.parent_n = parent.n,
    LATERAL (
        SELECT child.role = 'tool' AND NOT coalesce(
            parent.scope_below = parent.tool_n AND (
                child.repeats_a_call
                OR coalesce(suffix(parent.tool, child.tool) OR suffix(child.tool, parent.tool), true)
            ),
            false
        ) AS starts_call
    )
)
SELECT * EXCLUDE (role, is_alarming, tool, scope_below) FROM walk;

-- One row per span: its place in the tree. Spans in a cycle of parents have no root, and stand alone.
CREATE TABLE _tree AS
SELECT
    n, session, run, parent_n, is_alarming,
    coalesce(inherited.tool_n, if(role = 'tool', n, NULL)) AS tool_n,
    coalesce(inherited.scope_n, -run) AS scope_n,
    inherited.model_above,
    coalesce(inherited.outermost_model, if(role = 'model', n, NULL)) AS outermost_model,
    inherited.red_above,
    coalesce(inherited.depth, 0) AS depth,
    coalesce(inherited.agent, own.agent) AS agent,
    inherited.limit_steps, inherited.limit_is_frameworks, inherited.limit_seconds, inherited.limit_tokens,
    inherited.limit_cost_usd
FROM _numbered AS own
LEFT JOIN _inherited AS inherited USING (n)
ORDER BY n;

-- One row per span: the normal form, with its place in the tree.
CREATE VIEW _spans AS
SELECT
    _tree.*,
    _normal.* EXCLUDE (agent, limit_steps, limit_is_frameworks, limit_seconds, limit_tokens, limit_cost_usd)
FROM _tree
POSITIONAL JOIN _normal;

-- One row per span: the ids that results are stored under.
CREATE VIEW _ids AS SELECT rowid::INTEGER + 1 AS n, session_id, trace_id, span_id FROM _normal;

DROP TABLE _numbered;
DROP TABLE _inherited;
