-- One row per selected retry. follows: the cause of the failure that it repeats.
SELECT retry.session_id, failed.cause AS follows, lacks
FROM (SELECT session_id, tool, position FROM selected_calls WHERE retry_number > 0) AS retry
ASOF JOIN (SELECT session_id, tool, position, cause FROM tool_calls WHERE outcome IN ('error', 'not_run')) AS failed
    ON failed.session_id = retry.session_id AND failed.tool = retry.tool AND retry.position > failed.position
JOIN selected ON selected.session_id = retry.session_id
