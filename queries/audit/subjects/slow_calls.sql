-- One row per selected attempt that timed out or outlasted the shortest time limit in the store.
-- allowed_seconds: its run's limit; NULL without one, and for a gated call, whose span may hold a wait for approval.
WITH limits AS NOT MATERIALIZED (
    SELECT session_id, allowed FROM budgets WHERE budget = 'seconds' AND limit_source <> 'reference'
),
slow AS (
    SELECT session_id, span_id, start_time, tool, cause, duration_ms, is_gated
    FROM selected_calls
    WHERE cause = 'timeout' OR duration_ms > 1000 * (SELECT min(allowed) FROM limits)
)
SELECT slow.*, if(is_gated, NULL, allowed) AS allowed_seconds FROM slow LEFT JOIN limits USING (session_id)
