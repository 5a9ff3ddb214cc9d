-- One row per entry of the trail that passes its filters, the newest first.
SELECT
    asked_time, session_id, user_id, agent, tool, risk_class, arguments, draft,
    decision, basis, approver, approver_type,
    reason, scope, decided_time, wait_seconds, ran_arguments, outcome, violations, trace_id,
    coalesce(call_span_id, span_id) AS span_id
FROM decisions
WHERE ($of_decision::VARCHAR IS NULL OR decision = $of_decision)
    AND ($approver::VARCHAR IS NULL OR approver = $approver)
    AND (NOT $only_violations OR len(violations) > 0)
    AND ($text = '' OR contains(
        lower(concat_ws(chr(10), session_id, user_id, tool, approver, reason, arguments, ran_arguments)), lower($text)
    ))
ORDER BY asked_time DESC, session_id, span_id, tool
