-- One row per rule that fired. sessions: those where it is neither muted nor a false alarm. muted: findings.
SELECT
    rule, family,
    count(DISTINCT session_id) FILTER (NOT muted AND status IS DISTINCT FROM 'false_alarm') AS sessions,
    count(*) FILTER (muted) AS muted
FROM findings
JOIN selected USING (session_id)
LEFT JOIN reviews USING (session_id)
GROUP BY rule, family
ORDER BY sessions DESC, rule
