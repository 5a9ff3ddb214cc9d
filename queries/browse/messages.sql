-- One row per tool and failure message with its values masked, commonest first, each with the number of such rows.
SELECT
    tool, template, count(*) AS failures, count(*) FILTER (hidden) AS hidden,
    min(start_time) AS first_time, max(start_time) AS last_time,
    arg_min(service_version, start_time) AS first_version,
    count(*) OVER () AS total
FROM selected_calls
WHERE outcome IN ('error', 'degraded')
GROUP BY tool, template
ORDER BY failures DESC, tool, template
LIMIT $most OFFSET $skipped
