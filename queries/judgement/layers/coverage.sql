-- One row per session: what its traces and the policy lack. A rule that needs one of these has not checked it.
CREATE TABLE _lacks AS
WITH tools AS (
    SELECT
        session,
        bool_or(result IS NULL AND outcome <> 'error' AND NOT is_handoff) AS results,
        bool_or(arguments IS NULL) AS arguments,
        bool_or(contract_status IS NULL AND NOT is_handoff) AS contract,
        bool_or(outcome = 'error' AND cause IS NULL AND error_type IS NULL AND exception_type IS NULL) AS error_types,
        bool_or(is_gated IS NULL AND NOT is_handoff) AS risk_classes,
        bool_or(idempotent IS NULL AND risk_class IS DISTINCT FROM 'read_only' AND NOT is_handoff) AS idempotency
    FROM _tool_calls
    WHERE did_run
    GROUP BY session
),
models AS (
    SELECT
        session,
        bool_or(NOT has_input OR said_n IS NULL) AS messages,
        bool_or(usage_n IS NULL) AS tokens
    FROM _model_calls
    WHERE NOT failed
    GROUP BY session
),
limits AS (
    SELECT
        session,
        bool_and(limit_source = 'reference') AS limits,
        bool_or(limit_source = 'reference' AND budget = 'tokens_per_turn') AS token_limit
    FROM _run_budgets
    GROUP BY session
),
sessions AS (
    SELECT session, bool_or(has_session_key) AS has_session_key FROM _runs GROUP BY session
)
SELECT session, list_filter([
    if(results OR session IN (SELECT session FROM _unseen_calls), 'results', NULL),
    if(arguments, 'arguments', NULL),
    if(contract, 'contract', NULL),
    if(error_types, 'error_types', NULL),
    if(risk_classes, 'risk_classes', NULL),
    if(idempotency, 'idempotency', NULL),
    if(session IN (SELECT session FROM _model_calls), NULL, 'model_calls'),
    if(coalesce(messages, true), 'messages', NULL),
    if(coalesce(tokens, true), 'tokens', NULL),
    if(input_tokens IS NOT NULL AND _spending.cost_usd IS NULL, 'prices', NULL),
    if(has_session_key, NULL, 'conversation_id'),
    if(limits, 'limits', NULL),
    if(token_limit, 'token_limit', NULL),
    if(tools.session IS NOT NULL AND NOT _policy.names_drafts, 'draft_tools', NULL),
    if(
        tools.session IS NOT NULL
        AND (
            NOT _policy.names_roles
            OR session IN (SELECT session FROM _permissions WHERE needs_a_role AND allowed IS NULL)
        ),
        'roles', NULL
    )
], lambda lack: lack IS NOT NULL) AS lacks
FROM sessions
LEFT JOIN tools USING (session)
LEFT JOIN models USING (session)
LEFT JOIN limits USING (session)
LEFT JOIN _spending USING (session)
CROSS JOIN _policy;
