SELECT
    session_id, trace_id, span_id, position,
    has_span, _calls.call_id, call.tool, call.agent, service_version,
    _time(start_ns) AS start_time, (end_ns - start_ns) / 1e6 AS duration_ms,
    outcome, hidden, recovered, failure_kind, error_code, cause, evidence, template, retry_number,
    call.arguments, call.result.text AS result,
    if(handed.result.digest <> call.result.digest, handed.result.text, NULL) AS handed,
    call.result.characters AS result_characters, is_empty, left_a_gap, is_red, contract_status,
    did_run AND raised IS true AND NOT call.is_handoff AS by_exceptions,
    by_exceptions OR http_failed AS by_http_status,
    coalesce(contract_status <> 'ok', false) AS by_contract,
    by_http_status OR (did_run AND call.result.has_data IS false) AS by_empty_result,
    by_http_status OR (did_run AND own_reading IN ('error', 'degraded')) OR (is_failure AND contract_status IS NULL)
        AS by_tracemelon,
    coalesce(call.risk_class IN ('read_only', 'read_private_data'), len(policy.actions) = 0) AS is_lookup,
    call.risk_class, is_gated, call.idempotent, call.is_handoff, took_effect, user_roles, allowed AS role_allowed
FROM _tool_calls AS call
SEMI JOIN _runs USING (run)
JOIN _ids USING (n)
JOIN _calls USING (call)
LEFT JOIN _permissions USING (m)
LEFT JOIN _tool_policy AS policy ON policy.tool = call.tool
LEFT JOIN (FROM _mentions WHERE kind = 'result' AND result.state IS NOT NULL) AS handed ON handed.m = call.handed_m
