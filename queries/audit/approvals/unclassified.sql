-- One row per tool that ran without a risk class, the most used first.
SELECT tool, unclassified_calls AS calls, start_time AS last_time
FROM tools
WHERE unclassified_calls > 0
ORDER BY calls DESC, tool
