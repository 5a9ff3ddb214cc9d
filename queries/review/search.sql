-- One row per session, or trace that is none, that matches: one page of them. An exact id comes first, then suspects.
-- $pattern is for prose. $name, in lower case, is for ids and names; $part is the same, or NULL when it is too short to
-- look for inside them. $word is NULL when the query cannot be a span's id.
WITH matches AS (
    SELECT session_id, trace_id, NULL AS span_id, if(regexp_matches(answer, $pattern), 'answer', 'question') AS field
    FROM runs
    WHERE regexp_matches(answer, $pattern) OR regexp_matches(question, $pattern)
    UNION ALL
    SELECT session_id, cause_trace_id, NULL, if(lower(session_id) = $name, 'session_id', 'session_id_part')
    FROM sessions
    WHERE lower(session_id) = $name OR contains(lower(session_id), $part)
    UNION ALL
    SELECT session_id, cause_trace_id, NULL, 'user'
    FROM sessions
    WHERE lower(user_id) = $name OR contains(lower(user_id), $part)
    UNION ALL
    SELECT session_id, trace_id, NULL, 'trace_id'
    FROM traces
    WHERE trace_id IN ($word, $name) OR (length($word) >= 8 AND starts_with(trace_id, $name))
    UNION ALL
    SELECT session_id, trace_id, span_id, 'span_id' FROM spans WHERE $word IS NOT NULL AND span_id IN ($word, $name)
    UNION ALL
    SELECT session_id, trace_id, span_id, 'error' FROM tool_calls
    WHERE outcome IN ('error', 'degraded')
        AND (
            lower(error_code) = $name OR cause = $name OR contains(lower(error_code), $part)
            OR regexp_matches(evidence, $pattern)
        )
    UNION ALL
    SELECT session_id, trace_id, span_id, if(outcome = 'ok', 'tool', 'doubtful_tool')
    FROM tool_calls
    WHERE lower(tool) = $name OR contains(lower(tool), $part)
),
ranked AS MATERIALIZED (
    SELECT
        matches.*, turn, coalesce(session_id, trace_id) AS id,
        -- Lower is better. The hundreds say that it is no exact id, the tens how the matching turn went.
        (field NOT IN ('session_id', 'trace_id', 'span_id'))::INTEGER * 100
            + coalesce(list_position($suspicion, verdict), 5) * 10
            + coalesce(list_position(['answer', 'error', 'doubtful_tool', 'question'], field), 5) AS rank
    FROM matches
    LEFT JOIN (SELECT trace_id, turn, verdict FROM runs) USING (trace_id)
),
found AS MATERIALIZED (
    SELECT
        id, rank, start_time, status AS mark, list_position($suspicion, verdict) AS suspicion,
        suspicion IS NOT NULL AND status IS DISTINCT FROM 'false_alarm' AS is_suspect
    FROM (SELECT id, min(rank) AS rank FROM ranked GROUP BY id)
    LEFT JOIN (SELECT session_id AS id, verdict, start_time FROM sessions) USING (id)
    LEFT JOIN reviews ON reviews.session_id = id
),
page AS (
    SELECT *, [rank // 100, (NOT is_suspect)::INTEGER, rank // 10, coalesce(suspicion, 5), rank] AS standing
    FROM found
    ORDER BY standing, start_time DESC, id
    LIMIT $most OFFSET $skip
)
SELECT
    session_id, trace_id, span_id, field, turn, mark,
    (SELECT count(*) FROM found) AS total, (SELECT count(*) FROM found WHERE is_suspect) AS suspects
FROM page
JOIN ranked USING (id, rank)
QUALIFY row_number() OVER (PARTITION BY id ORDER BY turn DESC, field, span_id) = 1
ORDER BY standing, start_time DESC, id
