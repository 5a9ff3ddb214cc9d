-- One row per rule that fired. example: its latest message that is not muted.
SELECT
    rule, count(*) FILTER (NOT muted) AS findings, count(*) FILTER (muted) AS muted,
    arg_max(message, start_time) FILTER (NOT muted) AS example
FROM rule_findings
GROUP BY rule
