-- One row per session, or trace that is none, that matches: one page of them. An exact id comes first, then suspects.
-- $pattern is for prose. $name, in lower case, is for ids and names; $part is the same, or NULL when it is too short to
-- look for inside them. $word is NULL when the query cannot be a span's id.
WITH matches AS (
    SELECT session_id, trace_id, NULL AS span_id, 'answer' AS field FROM runs WHERE regexp_matches(answer, $pattern)
    UNION ALL
    SELECT session_id, trace_id, NULL, 'question' FROM runs WHERE regexp_matches(question, $pattern)
    UNION ALL
    SELECT session_id, cause_trace_id, NULL, if(lower(session_id) = $name, 'session_id', 'session_id_part')
    FROM sessions
    WHERE lower(session_id) = $name OR contains(lower(session_id), $part)
    UNION ALL
    SELECT session_id, cause_trace_id, NULL, 'user' FROM sessions WHERE lower(user_id) = $name OR contains(lower(user_id), $part)
    UNION ALL
    SELECT session_id, trace_id, NULL, 'trace_id'
    FROM traces
    WHERE trace_id IN ($word, $name) OR (length($word) >= 8 AND starts_with(trace_id, $name))
    UNION ALL
    SELECT session_id, trace_id, span_id, 'span_id' FROM spans WHERE $word IS NOT NULL AND span_id IN ($word, $name)
    UNION ALL
    SELECT session_id, trace_id, span_id, 'error' FROM tool_calls
    WHERE outcome IN ('error', 'degraded')
        AND (lower(error_code) = $name OR cause = $name OR contains(lower(error_code), $part) OR regexp_matches(evidence, $pattern))
    UNION ALL
    SELECT session_id, trace_id, span_id, if(outcome = 'ok', 'tool', 'doubtful_tool')
    FROM tool_calls
    WHERE lower(tool) = $name OR contains(lower(tool), $part)
),
ranked AS (
    SELECT
        matches.*, turn,
        -- Lower is better, and each key outweighs all that follow it.
        (field NOT IN ('session_id', 'trace_id', 'span_id'))::INTEGER * 1000
            + coalesce(list_position($suspicion, verdict), 5) * 10
            + coalesce(list_position(['answer', 'error', 'doubtful_tool', 'question'], field), 5) AS rank
    FROM matches
    LEFT JOIN (SELECT trace_id, turn, verdict FROM runs) USING (trace_id)
),
best AS (
    SELECT
        session_id, min(rank) AS rank,
        unnest(arg_min({trace_id: trace_id, span_id: span_id, field: field, turn: turn}, rank::BIGINT * 1_000_000_000 - coalesce(turn, 0)))
    FROM ranked
    GROUP BY session_id, if(session_id IS NULL, trace_id, NULL)
),
page AS MATERIALIZED (
    SELECT
        best.*, verdict, start_time, status AS mark, count(*) OVER () AS total,
        count(*) FILTER (verdict <> 'healthy') OVER () AS suspects,
        row_number() OVER (
            ORDER BY
                rank >= 1000, coalesce(verdict = 'healthy' OR status = 'false_alarm', false), rank // 10,
                list_position($suspicion, verdict), rank, start_time DESC, session_id, trace_id
        ) AS place
    FROM best
    LEFT JOIN (SELECT session_id, verdict, start_time FROM sessions) USING (session_id)
    LEFT JOIN reviews USING (session_id)
    QUALIFY place > $skip AND place <= $skip + $most
)
SELECT session_id, trace_id, span_id, field, turn, mark, total, suspects
FROM page
ORDER BY place
