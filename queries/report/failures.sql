-- One row per kind, tool and template, the most harmful first. The selection ends with the week that begins at
-- $this_week, and a count is of that week's sessions unless its name says otherwise.
-- A session is harmed unless the call recovered, a reviewer called it a false alarm, or the finding is muted.
WITH seen AS (
    SELECT
        session_id, trace_id, span_id, kind, problems.verdict, tool, template, start_time, status AS review,
        service, service_version
    FROM problems
    JOIN selected USING (session_id)
    LEFT JOIN reviews USING (session_id)
    ANTI JOIN (SELECT trace_id, span_id, rule AS kind FROM findings WHERE muted) USING (trace_id, span_id, kind)
),
wrong_answers AS (
    FROM seen WHERE kind IN (SELECT name FROM rules WHERE family = 'answers')
),
bad_calls AS (
    FROM seen WHERE kind IN ('failed_call', 'unverified_call')
),
-- A wrong answer counts towards the call behind it, so that one broken tool is one thing to fix.
harms AS (
    SELECT *, true AS is_wrong_answer FROM bad_calls SEMI JOIN wrong_answers USING (session_id, trace_id, tool)
    UNION ALL
    SELECT *, true FROM wrong_answers ANTI JOIN bad_calls USING (session_id, trace_id, tool)
    UNION ALL
    SELECT *, false FROM seen WHERE verdict <> 'unverified' AND kind NOT IN (SELECT kind FROM wrong_answers)
),
per_session AS (
    SELECT
        replace(kind, 'recovered_', 'failed_') AS failure, tool, template, session_id, start_time, review, service,
        service_version,
        start_time >= $this_week::TIMESTAMP AS is_this_week,
        review IS DISTINCT FROM 'false_alarm' AS stands,
        stands AND bool_or(kind NOT LIKE 'recovered_%') AS is_harmed,
        stands AND bool_or(is_wrong_answer) AS is_wrong_answer,
        stands AND bool_or(verdict = 'silent_failure' OR (is_wrong_answer AND kind = 'unverified_call')) AS is_silent,
        stands AND bool_or(verdict <> 'degraded') AS is_failed,
        min(span_id) AS span_id
    FROM harms
    GROUP BY failure, tool, template, session_id, start_time, review, service, service_version
),
causes AS (
    SELECT tool, template, arg_max(cause, (calls, cause)) AS cause
    FROM (
        SELECT tool, template, cause, count(*) AS calls
        FROM selected_calls
        WHERE outcome = 'error' AND cause IS NOT NULL
        GROUP BY ALL
    )
    GROUP BY ALL
),
per_failure AS (
    SELECT
        failure AS kind, tool, template,
        count(*) FILTER (is_this_week AND is_harmed) AS harmed,
        count(*) FILTER (is_this_week AND is_failed) AS failed,
        count(*) FILTER (is_this_week AND is_silent) AS silent,
        count(*) FILTER (is_this_week AND is_wrong_answer) AS wrong_answers,
        count(*) FILTER (is_this_week AND stands AND NOT is_harmed) AS recovered,
        count(*) FILTER (is_this_week AND review = 'confirmed') AS confirmed,
        count(*) FILTER (is_this_week AND review = 'fixed') AS fixed,
        count(*) FILTER (is_this_week AND NOT stands) AS false_alarms,
        count(*) FILTER (NOT is_this_week AND start_time >= $last_week::TIMESTAMP AND is_harmed) AS harmed_week_before,
        count(*) FILTER (NOT is_this_week AND stands) AS seen_earlier,
        list_sort(list(DISTINCT service) FILTER (is_this_week AND stands AND service IS NOT NULL)) AS services,
        list_sort(list(DISTINCT service_version) FILTER (stands AND service_version IS NOT NULL)) AS versions,
        arg_max(
            {session_id: session_id, span_id: span_id},
            (review IS NOT DISTINCT FROM 'confirmed', per_session.is_wrong_answer, is_harmed, start_time, session_id)
        ) FILTER (is_this_week AND stands) AS example
    FROM per_session
    GROUP BY failure, tool, template
)
SELECT per_failure.* REPLACE (coalesce(services, []) AS services, coalesce(versions, []) AS versions), cause
FROM per_failure
LEFT JOIN causes USING (tool, template)
WHERE harmed + recovered + harmed_week_before > 0
ORDER BY harmed DESC, confirmed DESC, wrong_answers DESC, silent DESC, failed DESC, recovered DESC, tool, template, kind
