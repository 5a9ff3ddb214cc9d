-- One row per span or log record of $traces, in order of time, with the worst that we found on it.
-- start_ms: from its trace's start. A time of zero was not recorded.
-- IN (SELECT unnest(...)) reads a million spans in 6 ms, where list_contains takes 35.
WITH records AS (
    SELECT
        trace_id, span_id, parent_span_id, name, is_red, is_log, nullif(start_ns, 0) AS start_ns,
        nullif(end_ns, 0) AS end_ns
    FROM _readable_records
    WHERE trace_id IN (SELECT unnest($traces))
),
readings AS (
    SELECT trace_id, span_id, kind AS outcome, verdict
    FROM problems
    WHERE trace_id IN (SELECT unnest($traces))
    UNION ALL
    SELECT trace_id, span_id, rule, NULL FROM findings WHERE trace_id IN (SELECT unnest($traces)) AND NOT muted
    UNION ALL
    SELECT trace_id, span_id, outcome, if(outcome = 'ok', 'healthy', NULL)
    FROM tool_calls
    WHERE trace_id IN (SELECT unnest($traces)) AND has_span AND outcome IN ('ok', 'not_run')
),
worst AS (
    FROM readings
    QUALIFY row_number() OVER (
        PARTITION BY trace_id, span_id
        ORDER BY
            list_position(
                ['erroring', 'silent_failure', 'finding', 'degraded', 'unverified'], coalesce(verdict, 'finding')
            ),
            outcome = 'not_run', outcome
    ) = 1
)
SELECT
    trace_id, span_id, parent_span_id, left(coalesce(name, ''), 200) AS name, coalesce(is_red, false) AS is_red,
    round((start_ns::HUGEINT - min(start_ns) OVER (PARTITION BY trace_id)) / 1e6, 3) AS start_ms,
    if(is_log, 0, round((end_ns::HUGEINT - start_ns) / 1e6, 3)) AS duration_ms, outcome, verdict
FROM records
LEFT JOIN worst USING (trace_id, span_id)
ORDER BY start_ns, span_id
