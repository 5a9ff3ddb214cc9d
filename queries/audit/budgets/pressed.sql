-- One row per session that overran the budget, exhausted it or came near, with what burned it and the tool to blame.
-- A result is taken to hold a token per four characters.
WITH pressed AS MATERIALIZED (
    FROM budget_uses WHERE budget = $of_budget AND standing IN ('overrun', 'exhausted', 'near')
),
-- Cost adds up over the session; the other budgets start again with each run.
calls AS (
    SELECT
        session_id, count(*) AS calls, count(*) FILTER (retry_number > 0) AS retries,
        arg_max(tool, (retry_number, position)) AS retried_tool,
        max(result_characters) / 4 AS fattest_tokens, arg_max(tool, result_characters) AS fattest_tool,
        sum(duration_ms) FILTER (outcome = 'error') / 1000 AS failing_seconds,
        sum(duration_ms) / 1000 AS tool_seconds, arg_max(tool, duration_ms) AS slowest_tool
    FROM tool_calls
    JOIN pressed USING (session_id)
    WHERE outcome <> 'not_run' AND (budget = 'cost_usd' OR tool_calls.trace_id = pressed.trace_id)
    GROUP BY session_id
),
loops AS (
    SELECT session_id, min(tool) AS looping_tool
    FROM findings
    JOIN pressed USING (session_id)
    WHERE rule = 'tool_loop' AND NOT muted AND (pressed.budget = 'cost_usd' OR findings.trace_id = pressed.trace_id)
    GROUP BY session_id
),
largest_turns AS (
    SELECT session_id, used AS turn_tokens
    FROM budgets
    SEMI JOIN pressed USING (session_id)
    WHERE budget = 'tokens_per_turn'
),
explained AS (
    SELECT
        pressed.*,
        CASE
            WHEN budget IN ('tokens_per_turn', 'cost_usd') AND fattest_tokens >= turn_tokens / 2
                THEN {burner: 'fat_result', tool: fattest_tool}
            WHEN looping_tool IS NOT NULL THEN {burner: 'loop', tool: looping_tool}
            WHEN retries >= greatest(2, calls / 4) THEN {burner: 'retries', tool: retried_tool}
            WHEN budget = 'seconds' AND failing_seconds >= used / 2 THEN {burner: 'retries', tool: slowest_tool}
            WHEN budget = 'seconds' AND tool_seconds >= used / 2 THEN {burner: 'slow_tools', tool: slowest_tool}
            ELSE {burner: 'other', tool: NULL}
        END AS cause
    FROM pressed
    LEFT JOIN calls USING (session_id)
    LEFT JOIN loops USING (session_id)
    LEFT JOIN largest_turns USING (session_id)
)
SELECT session_id, span_id, start_time, agent, verdict, standing, used, allowed, limit_source, cost_usd, unnest(cause)
FROM explained
