-- One row per approval rule and tool, with every violation that is not muted.
SELECT
    rule, tool,
    list(
        {session_id: session_id, span_id: span_id, review: status} ORDER BY findings.start_time, session_id, span_id
    ) AS cases
FROM findings
JOIN selected USING (session_id)
LEFT JOIN reviews USING (session_id)
WHERE family = 'approvals' AND NOT muted
GROUP BY rule, tool, severity
ORDER BY severity <> 'high', count(*) DESC, rule, tool
