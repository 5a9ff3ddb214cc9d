-- One row per span inside a tool call. A part is the same call seen again (a wrapper's inner span, an MCP client or
-- server); anything else is a request. A request that was retried with success, or only probed, has not failed for good.
CREATE TABLE _inner_spans AS
WITH inside AS (
    SELECT
        n, tool_n, role, name, error_text, error_type, error_cause, error_template, http_status, request_target,
        is_control_flow IS NULL AND coalesce(
            is_red OR http_status >= 400 OR (role IN ('tool', 'request') AND (error_text IS NOT NULL OR flagged_failed)),
            false
        ) AS failed
    FROM _spans
    WHERE tool_n <> n AND outermost_model IS NULL AND (is_log IS NULL OR role = 'tool')
)
SELECT
    *,
    role = 'tool' AS is_part,
    max(n) FILTER (NOT failed AND role = 'request') OVER same_call AS last_success_n,
    coalesce(CASE http_status
        WHEN 404 THEN request_target LIKE 'HEAD %' OR n < last_success_n
        -- An MCP client asks for a stream that servers need not offer.
        WHEN 405 THEN request_target LIKE 'GET %' AND last_success_n IS NOT NULL
    END, false) AS is_probe,
    failed AND NOT is_probe AND if(
        is_part,
        n = max(n) FILTER (role = 'tool') OVER same_call,
        n > coalesce(max(n) FILTER (NOT failed) OVER (PARTITION BY tool_n, coalesce(request_target, name)), 0)
    ) AS failed_for_good
FROM inside
WINDOW same_call AS (PARTITION BY tool_n);

-- One row per tool call with spans inside it: what went wrong there.
CREATE TABLE _inside_calls AS
WITH worst AS (
    FROM _inner_spans
    WHERE failed_for_good
    QUALIFY row_number() OVER (PARTITION BY tool_n ORDER BY is_part DESC, coalesce(http_status = 404, false), n DESC) = 1
),
contents AS (
    SELECT
        tool_n,
        bool_or(role IN ('tool', 'request', 'agent')) AS did_work,
        arg_max(http_status, n) = 204 AS got_no_content,
        arg_min(said.result, n) AS part_result
    FROM _inner_spans
    LEFT JOIN (SELECT n, result FROM _said WHERE kind = 'execution') AS said USING (n)
    GROUP BY tool_n
)
SELECT
    tool_n AS n, did_work, got_no_content, part_result,
    worst.is_part AS part_failed,
    NOT worst.is_part AS request_failed,
    worst.http_status AS inner_http_status,
    coalesce(worst.http_status::VARCHAR, worst.error_type) AS inner_code,
    worst.error_cause AS inner_cause,
    if(worst.is_part, worst.name, 'its request ' || worst.name) || coalesce(' met ' || worst.error_text, ' failed')
        AS inner_evidence,
    'A request inside it failed' || coalesce(': ' || worst.error_template, '') AS inner_template
FROM contents
LEFT JOIN worst USING (tool_n);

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
