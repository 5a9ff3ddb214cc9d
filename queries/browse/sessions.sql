-- One row per session on one page. Unknown values sort last in either direction.
-- The page is chosen first, so that text is decompressed for its rows alone.
WITH page AS (
    SELECT
        session_id,
        $direction * CASE $sort
            WHEN 'time' THEN epoch(start_time)
            WHEN 'verdict' THEN -list_position($verdicts, verdict)
            WHEN 'calls' THEN tool_calls
            WHEN 'duration' THEN active_seconds
            WHEN 'tokens' THEN input_tokens + output_tokens
            WHEN 'cost' THEN cost_usd
        END AS sort_key
    FROM selected
    ORDER BY sort_key NULLS LAST, start_time DESC, session_id
    LIMIT $most OFFSET $skipped
),
beside_the_verdict AS (
    SELECT session_id, list(DISTINCT rule ORDER BY rule) AS findings
    FROM findings
    SEMI JOIN page USING (session_id)
    WHERE NOT muted AND rule IN (SELECT name FROM rules WHERE NOT fails_the_run)
    GROUP BY session_id
)
SELECT
    session_id, verdict, reason, left(question, 300) AS question, service, agent, start_time, active_seconds,
    tool_calls, failed_calls, input_tokens + output_tokens AS tokens, cost_usd, reviews.status AS review, user_id,
    coalesce(findings, []) AS findings
FROM page
JOIN sessions USING (session_id)
LEFT JOIN reviews USING (session_id)
LEFT JOIN beside_the_verdict USING (session_id)
ORDER BY sort_key NULLS LAST, start_time DESC, session_id
