-- At most one row: a good result of middling size from the same tool, out of the 25 nearest in time to the given call.
WITH nearest AS (
    SELECT session_id, span_id, position, result_characters, start_time
    FROM tool_calls
    WHERE tool = $tool AND outcome = 'ok' AND result_characters IS NOT NULL
    ORDER BY
        abs(epoch_ms(start_time) - (SELECT epoch_ms(start_time) FROM tool_calls WHERE session_id = $session_id AND position = $position)),
        session_id, position
    LIMIT 25
),
middling AS (
    SELECT session_id, position
    FROM nearest
    QUALIFY row_number() OVER (ORDER BY result_characters, start_time, session_id, position) = (count(*) OVER () + 1) // 2
)
SELECT session_id, span_id, result
FROM tool_calls
WHERE session_id = (SELECT session_id FROM middling) AND position = (SELECT position FROM middling) AND result IS NOT NULL
