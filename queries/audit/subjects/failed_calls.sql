-- One row per selected attempt that failed. crashed_the_run: it raised, and its run ended in an error.
SELECT
    session_id, span_id, call.start_time, tool, cause, error_code, contract_status, idempotent, lacks,
    regexp_matches(
        coalesce(template, ''),
        '(?i)(unknown|no such|unregistered|not a valid) (tool|function)\b'
        || '|\btool( \S+)? (is |was )?(not found|does not exist)'
    ) AS is_unknown_tool,
    by_exceptions AND NOT recovered AND trace_id IN (SELECT trace_id FROM runs WHERE stop_reason = 'error')
        AS crashed_the_run
FROM selected_calls AS call
JOIN selected USING (session_id)
WHERE outcome = 'error'
