-- One row per number in the answers of $traces, up to 200 an answer, with the text that it came from.
WITH numbers AS (
    FROM answer_numbers
    WHERE session_id = $session_id AND list_contains($traces, trace_id) AND position < $longest
    QUALIFY row_number() OVER (PARTITION BY trace_id ORDER BY source IN ('earlier_turn', 'nowhere') DESC, position) <= 200
),
results AS (
    -- Calls without spans of their own can share one.
    SELECT trace_id AS source_trace_id, span_id AS source_span_id, tool AS source_tool, string_agg(result, e'\n' ORDER BY position) AS result
    FROM tool_calls
    WHERE session_id = $session_id AND list_contains($traces, trace_id)
    GROUP BY ALL
)
SELECT
    trace_id, position, text, value, is_assertion, source, source_trace_id, source_span_id, source_tool,
    turn AS source_turn, left(coalesce(source_text, result), $longest) AS source_text
FROM numbers
LEFT JOIN results USING (source_trace_id, source_span_id, source_tool)
LEFT JOIN (SELECT trace_id AS source_trace_id, turn FROM runs WHERE session_id = $session_id) USING (source_trace_id)
ORDER BY trace_id, position
