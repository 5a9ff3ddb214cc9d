-- One row per span inside a tool call. A part is the same call seen again (a wrapper's inner span, an MCP client or
-- server); anything else is a request. One that was retried with success, or only probed, has not failed for good.
CREATE TABLE _inner_spans AS
WITH inside AS (
    SELECT
        n, tool_n, role, name, error_text, error_type, error_cause, error_template, http_status, request_target,
        is_control_flow IS NULL AND coalesce(
            is_red OR http_status >= 400
            OR (role IN ('tool', 'request') AND (error_text IS NOT NULL OR flagged_failed)),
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
    QUALIFY row_number() OVER (
        PARTITION BY tool_n ORDER BY is_part DESC, coalesce(http_status = 404, false), n DESC
    ) = 1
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
