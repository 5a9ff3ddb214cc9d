-- One row per tool span that is a call.
-- is_pause: the span only marks that the call waits. is_refusal: it only reports that the call was refused.
CREATE TABLE _executions AS
WITH facts AS (
    SELECT
        mention.m, mention.n, _calls.call, mention.session, mention.run, scope_n, agent, red_above, start_ns, end_ns,
        coalesce(_calls.tool, span.name) AS tool,
        mention.arguments, mention.arguments_digest,
        coalesce(mention.result, inside.part_result) AS result,
        coalesce(is_red, false) AS is_red, is_control_flow, stop, raised, flagged_failed, http_status, exit_code,
        error_type, exception_type, error_text, error_cause, error_template,
        contract_status, risk_class, idempotent, service_version,
        inside.* EXCLUDE (n, got_no_content, part_result),
        exit_code = 0 OR http_status = 204 OR got_no_content AS vouched,
        coalesce(is_red OR error_text IS NOT NULL OR flagged_failed, false) AS span_failed,
        coalesce(decided.decision.decision = 'rejected' OR handed.result.state = 'rejected', false) AS was_rejected,
        coalesce(decided.at_ns, handed.at_ns) > start_ns AS began_before_decision,
        coalesce(decided.inside_n = mention.n, false) AS holds_its_decision,
        mention.m < last_execution_m AS runs_again,
        request_m IS NOT NULL AND handed_m IS NULL AND mention.n > last_step.n AS ends_the_dump
    FROM _mentions AS mention
    JOIN _ledger USING (m)
    JOIN _calls USING (call)
    JOIN _spans AS span ON span.n = mention.n
    LEFT JOIN _inside_calls AS inside ON inside.n = mention.n
    LEFT JOIN _mentions AS decided ON decided.m = decision_m
    LEFT JOIN _mentions AS handed ON handed.m = handed_m
    LEFT JOIN (SELECT session, max(n) AS n FROM _model_calls GROUP BY session) AS last_step
        ON last_step.session = mention.session
    WHERE mention.kind = 'execution'
)
SELECT
    * EXCLUDE (stop, was_rejected, began_before_decision, holds_its_decision, runs_again, ends_the_dump, did_work),
    contract_status IS NULL AND coalesce(
        stop = 'paused' OR result.state = 'paused' OR (
            arguments IS NOT NULL AND result IS NULL AND NOT span_failed AND coalesce(http_status, exit_code) IS NULL
            AND did_work IS NOT true
            AND (runs_again OR (was_rejected AND began_before_decision) OR (ends_the_dump AND NOT holds_its_decision))
        ),
        false
    ) AS is_pause,
    coalesce(
        contract_status = 'rejected',
        result.state = 'rejected' OR error_cause = 'approval_rejected' OR (
            was_rejected AND result.has_data IS NOT true AND did_work IS NOT true
            AND (holds_its_decision OR result.state = 'error' OR flagged_failed)
        ),
        false
    ) AS is_refusal
FROM facts;

DROP TABLE _said;
