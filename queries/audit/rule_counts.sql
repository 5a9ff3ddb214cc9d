-- One row per rule that fired.
SELECT rule, count(*) FILTER (NOT muted) AS findings, count(*) FILTER (muted) AS muted FROM rule_findings GROUP BY rule
