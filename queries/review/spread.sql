-- One row: how far one way of failing has spread among a tool's calls.
-- Calls fail alike when they share an outcome and the template of their evidence.
-- Versions are compared within the session's own service.
WITH calls AS MATERIALIZED (
    SELECT
        session_id, start_time, service_version, outcome, template,
        outcome = $outcome AND template IS NOT DISTINCT FROM $template AS is_alike
    FROM tool_calls
    WHERE tool = $tool AND outcome <> 'not_run'
),
versions AS (
    SELECT service_version AS version, count(*) AS calls, count(*) FILTER (is_alike) AS alike, min(start_time) AS since
    FROM calls
    SEMI JOIN (SELECT session_id FROM sessions WHERE service IS NOT DISTINCT FROM $service) USING (session_id)
    WHERE service_version IS NOT NULL
    GROUP BY service_version
),
totals AS (
    SELECT
        count(*) AS calls,
        count(*) FILTER (outcome = 'ok') AS ok_calls,
        count(DISTINCT session_id) FILTER (is_alike) AS sessions,
        min(start_time) FILTER (is_alike) AS first_seen,
        max(start_time) FILTER (is_alike) AS last_seen
    FROM calls
)
SELECT
    *,
    (SELECT coalesce(list({version: version, calls: calls, alike: alike} ORDER BY since, version), []) FROM versions)
        AS versions,
    (
        SELECT {template: template, sessions: count(DISTINCT session_id)}
        FROM calls, totals
        WHERE outcome = 'error' AND NOT is_alike
        GROUP BY template
        HAVING bool_or(start_time BETWEEN first_seen AND last_seen)
        ORDER BY count(*) FILTER (start_time BETWEEN first_seen AND last_seen) DESC, template
        LIMIT 1
    ) AS meanwhile
FROM totals
