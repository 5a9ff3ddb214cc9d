-- One row per trace on one page, each with the number of traces that match.
-- Time and service are the trace's own. The other filters are its session's, and leave out traces that have none.
WITH matching AS NOT MATERIALIZED (
    FROM traces
    WHERE ($trace_since IS NULL OR start_time >= $trace_since)
        AND ($trace_until IS NULL OR start_time < $trace_until)
        AND ($trace_service IS NULL OR list_contains($trace_service, service))
        AND (NOT $needs_session OR session_id IN (SELECT session_id FROM selected))
        AND ($text = '' OR contains(lower(name), lower($text)) OR starts_with(trace_id, lower($text)))
        AND CASE $kind::VARCHAR WHEN 'red' THEN red_spans > 0 WHEN 'no_session' THEN session_id IS NULL ELSE true END
),
page AS (
    SELECT
        *,
        $direction * CASE $sort
            WHEN 'time' THEN epoch(start_time) WHEN 'duration' THEN duration_ms WHEN 'spans' THEN spans
        END AS sort_key
    FROM matching
    ORDER BY sort_key NULLS LAST, trace_id
    LIMIT $most OFFSET $skipped
)
SELECT
    trace_id, session_id, name, service, page.start_time, page.duration_ms, spans, red_spans, runs.verdict,
    left(question, 300) AS question, (SELECT count(*) FROM matching) AS total
FROM page
LEFT JOIN runs USING (session_id, trace_id)
ORDER BY sort_key NULLS LAST, trace_id
