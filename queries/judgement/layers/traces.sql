-- One row per trace.
CREATE TABLE _traces AS
SELECT
    run,
    any_value(session) AS session,
    min(start_ns) AS start_ns,
    max(end_ns) AS end_ns,
    coalesce(min(n) FILTER (parent_n IS NULL AND is_log IS NULL), run) AS root_n,
    min(n) FILTER (role = 'agent') AS agent_n,
    min(n) FILTER (user_id IS NOT NULL) AS user_n,
    min(n) FILTER (user_roles IS NOT NULL) AS roles_n,
    -- Where each message is a log record, a model call's last question is the current one.
    arg_min(n, (depth, coalesce(if(role = 'message', model_above, NULL), n), -n)) FILTER (question IS NOT NULL)
        AS question_n,
    count(*) FILTER (is_log IS NULL) AS spans,
    count(*) FILTER (is_red AND is_log IS NULL) AS red_spans,
    bool_or(session_key IS NOT NULL) AS has_session_key,
    bool_or(role = 'model' OR (role = 'tool' AND is_mcp_client IS NOT true)) AS has_calls,
    -- A span ends after its children, so a root that has arrived means that the run is over.
    bool_or(is_log IS NULL AND parent_n IS NULL AND (parent_span_id IS NULL OR role = 'agent' OR is_entry)) IS true
        AS has_root
FROM _spans
GROUP BY run;

-- One row per trace of a session that did something. A session with no such trace keeps them all.
CREATE TABLE _run_traces AS
SELECT * EXCLUDE (is_active)
FROM (
    SELECT
        *, agent_n IS NOT NULL OR run IN (SELECT run FROM _model_calls UNION SELECT run FROM _tool_calls) AS is_active
    FROM _traces
    WHERE has_session_key OR has_calls
)
QUALIFY is_active = bool_or(is_active) OVER (PARTITION BY session);
