-- One row per thing that happened between question and answer in $traces. Of more than $most, only the page that holds
-- the selected span, or else the last step before it.
WITH steps AS (
    SELECT
        trace_id, span_id, start_time, 'call' AS kind, position,
        -- A call without a span has the time of the model call that was handed its result.
        if(has_span OR outcome = 'not_run', 3, 0) AS tie,
        {
            tool: tool, outcome: outcome, is_red: is_red, has_span: has_span, recovered: recovered, is_empty: is_empty,
            error_code: error_code, evidence: evidence, template: template, arguments: arguments, result: result,
            handed: handed, result_characters: result_characters, trace_id: trace_id, span_id: span_id,
            position: position
        } AS call
    FROM tool_calls
    WHERE session_id = $session_id AND list_contains($traces, trace_id)
    UNION ALL BY NAME
    SELECT
        trace_id, span_id, start_time, if(failed, 'model_failure', 'remark') AS kind, 2 AS tie,
        left(remark, $longest) AS text
    FROM model_calls
    WHERE session_id = $session_id AND list_contains($traces, trace_id) AND (failed OR remark <> '')
    UNION ALL BY NAME
    SELECT
        trace_id, span_id, time AS start_time, 'compaction' AS kind, 1 AS tie,
        format('from {:,} to {:,} tokens', tokens_before, tokens_after) AS text
    FROM compactions
    WHERE session_id = $session_id AND list_contains($traces, trace_id)
    UNION ALL BY NAME
    SELECT
        trace_id, span_id, coalesce(asked_time, decided_time) AS start_time, 'approval' AS kind, 2 AS tie,
        concat(tool, ': ', decision, ' by ' || approver, ' (' || reason || ')') AS text
    FROM approvals
    WHERE session_id = $session_id AND list_contains($traces, trace_id) AND decision <> 'none'
),
placed AS MATERIALIZED (
    SELECT
        *, count(*) OVER () AS total,
        row_number() OVER (ORDER BY list_position($traces, trace_id), start_time, tie, position, span_id) - 1 AS place
    FROM steps
),
selected_span AS (
    SELECT min(start_time) FROM spans WHERE trace_id = $trace_id AND span_id = $span_id
),
selected AS (
    SELECT coalesce(
        min(place) FILTER (trace_id = $trace_id AND span_id = $span_id),
        max(place) FILTER (trace_id = $trace_id AND start_time <= (FROM selected_span)),
        min(place) FILTER (trace_id = $trace_id),
        0
    ) // $most AS page
    FROM placed
)
SELECT trace_id, span_id, kind, text, call, place, total
FROM placed, selected
WHERE place // $most = page
ORDER BY place
