-- One row per attempt: how it went, and the evidence.
-- own_reading: what the result and the spans inside say, without the contract or the span's colour.
CREATE TABLE _outcomes AS
WITH signs AS (
    SELECT
        _attempts.* EXCLUDE (risk_class, idempotent),
        coalesce(policy.risk_class, _attempts.risk_class) AS risk_class,
        coalesce(policy.idempotent, _attempts.idempotent) AS idempotent,
        policy.requires_approval,
        coalesce(policy.is_handoff OR is_control_flow OR target.name IS NOT NULL, false) AS hands_off,
        coalesce(result.state = 'empty', false) AS is_empty,
        coalesce(http_status >= 400, false) AS http_failed,
        coalesce(result.vouched OR vouched OR hands_off, false) AS is_vouched_for,
        -- A 404 beside data is a look-up that was expected to miss.
        coalesce(request_failed AND NOT (result.has_data IS true AND inner_http_status IS NOT DISTINCT FROM 404), false)
            AS lost_a_request,
        CASE
            WHEN result.state = 'error' OR part_failed THEN 'error'
            WHEN lost_a_request AND result.has_data IS NOT true THEN 'error'
            WHEN is_empty AND policy.empty_result = 'error' THEN 'error'
            WHEN result.state = 'partial' OR lost_a_request THEN 'degraded'
            WHEN result.state = 'data' OR is_vouched_for THEN 'ok'
            WHEN is_empty AND policy.empty_result = 'ok' THEN 'ok'
            ELSE 'unverified'
        END AS own_reading
    FROM _attempts
    LEFT JOIN _tool_policy AS policy USING (tool)
    LEFT JOIN (SELECT DISTINCT session AS of_session, _bare_name(agent) AS name FROM _spans WHERE role = 'agent')
        AS target
        ON of_session = session AND target.name = _bare_name(policy.handoff_target)
),
judged AS (
    SELECT
        *,
        CASE
            WHEN NOT did_run THEN 'not_run'
            WHEN contract_status IN ('ok', 'degraded') THEN contract_status
            WHEN contract_status IS NOT NULL OR (span_failed AND NOT hands_off) THEN 'error'
            ELSE own_reading
        END AS outcome,
        outcome IN ('error', 'degraded') AS is_failure,
        coalesce(result.state IN ('error', 'partial'), false) AS result_tells
    FROM signs
)
SELECT
    hands_off AS is_handoff,
    * EXCLUDE (
        hands_off, vouched, result_tells, inner_code, inner_cause, inner_evidence, inner_template, error_cause,
        error_template
    ),
    CASE WHEN is_failure THEN coalesce(
        CASE contract_status
            WHEN 'denied' THEN 'permission_denied'
            WHEN 'timeout' THEN 'timeout'
            WHEN 'schema_invalid' THEN 'schema_invalid'
        END,
        error_cause, result.cause, inner_cause
    ) END AS cause,
    CASE
        WHEN NOT is_failure THEN NULL
        WHEN outcome = 'degraded' THEN 'partial_result'
        WHEN cause = 'timeout' AND NOT http_failed AND (span_failed OR contract_status IS NOT NULL) THEN 'timeout'
        WHEN raised THEN 'exception'
        WHEN http_failed THEN 'http_error'
        WHEN is_empty THEN 'empty_result'
        WHEN result IS NOT NULL THEN 'body_error'
        WHEN lost_a_request THEN 'http_error'
        ELSE 'exception'
    END AS failure_kind,
    CASE WHEN is_failure THEN
        coalesce(error_type, exception_type, if(http_failed, http_status::VARCHAR, NULL), result.error_code, inner_code)
    END AS error_code,
    CASE
        WHEN outcome = 'unverified' THEN if(is_empty, 'empty result: ' || result.text, 'the result was not recorded')
        WHEN is_failure THEN coalesce(
            if(raised, error_text, NULL),
            if(result_tells, result.evidence, NULL),
            error_text,
            inner_evidence,
            'the tool reported ' || contract_status,
            if(
                is_empty AND NOT span_failed, 'empty result, which the policy says is never right: ' || result.text,
                NULL
            ),
            'its span is marked as failed, and gives no cause'
        )
    END AS evidence,
    CASE WHEN is_failure THEN coalesce(
        if(raised, error_template, NULL), nullif(result.template, ''), error_template, inner_template,
        if(is_empty, 'Empty result', 'No cause recorded')
    ) END AS template
FROM judged;

DROP TABLE _attempts;
