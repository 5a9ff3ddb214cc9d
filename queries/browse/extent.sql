-- One row: what the store holds, for the filters to offer.
SELECT
    count(*) AS traces, min(start_time) AS first_time, max(start_time) AS last_time,
    coalesce(list(DISTINCT service ORDER BY service) FILTER (service IS NOT NULL), []) AS services,
    array(SELECT DISTINCT agent FROM sessions WHERE agent IS NOT NULL ORDER BY agent) AS agents,
    array(SELECT DISTINCT tool FROM tool_calls WHERE tool IS NOT NULL ORDER BY tool) AS tools
FROM traces
