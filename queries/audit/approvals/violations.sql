-- One page of the approval rules' findings: the severe first, then the newest.
WITH page AS (
    SELECT session_id, span_id, rule, severity, tool, start_time, message
    FROM rule_findings
    WHERE family = 'approvals' AND NOT muted AND ($of_rule::VARCHAR IS NULL OR rule = $of_rule)
    ORDER BY severity <> 'high', start_time DESC, session_id, span_id, rule
    LIMIT $limit OFFSET $offset
)
SELECT
    page.*, sessions.user_id, sessions.agent, approver, arguments, ran_arguments
FROM page
JOIN sessions USING (session_id)
LEFT JOIN approvals
    ON approvals.session_id = page.session_id AND approvals.tool = page.tool AND list_contains(violations, rule)
QUALIFY row_number() OVER (
    PARTITION BY page.session_id, page.span_id, rule
    -- A finding may be about an earlier attempt than the one that the trail cites.
    ORDER BY page.span_id IN (approvals.span_id, call_span_id) DESC, abs(epoch(page.start_time - asked_time))
) = 1
ORDER BY severity <> 'high', page.start_time DESC, page.session_id, page.span_id, rule
