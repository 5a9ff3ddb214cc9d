-- One row per run of $traces and of the $reach runs before each, oldest first, with the calls that ran.
WITH session_runs AS (
    FROM runs WHERE session_id = $session_id
),
wanted AS (
    FROM session_runs AS run
    SEMI JOIN (FROM session_runs WHERE list_contains($traces, trace_id)) AS shown
        ON run.turn BETWEEN shown.turn - $reach AND shown.turn
),
calls AS (
    SELECT
        trace_id,
        list(
            struct_pack(span_id, tool, outcome, left_a_gap, arguments, result, result_characters) ORDER BY position
        ) AS calls
    FROM tool_calls
    WHERE session_id = $session_id AND outcome <> 'not_run' AND trace_id IN (SELECT trace_id FROM wanted)
    GROUP BY trace_id
)
SELECT trace_id, question, question_span_id, answer, answer_span_id, coalesce(calls, []) AS calls
FROM wanted
LEFT JOIN calls USING (trace_id)
ORDER BY turn
