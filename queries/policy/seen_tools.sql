-- One row per tool, the most used first.
SELECT tool AS name, count(*) AS calls, count(*) FILTER (is_empty) AS empty_calls, min(risk_class) AS risk_class
FROM tool_calls
GROUP BY tool
ORDER BY calls DESC, name
