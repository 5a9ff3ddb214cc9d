-- One row per span or log record that speaks for a model call, with the call's own span as call_n.
-- Instrumentations wrap each other, so the call is the innermost span. A log record is a call only where no span is.
CREATE TABLE _model_members AS
WITH members AS MATERIALIZED (
    SELECT
        n, session, role, is_log IS NOT NULL AS is_log, model_above, outermost_model,
        start_ns, end_ns, input_tokens, output_tokens, response_id, instrumentation, name
    FROM _spans
    WHERE role = 'model' OR (role = 'message' AND model_above IS NOT NULL)
),
innermost AS MATERIALIZED (
    FROM members
    WHERE role = 'model' AND if(
        is_log,
        session NOT IN (SELECT session FROM members WHERE NOT is_log),
        n NOT IN (SELECT model_above FROM members WHERE NOT is_log AND model_above IS NOT NULL)
    )
),
compared AS (
    -- Two instrumentations that do not see each other's context record one call side by side. So does a producer
    -- that logs both its own record and the standard one.
    SELECT
        n, session, input_tokens, output_tokens,
        lag(end_ns) OVER same_tokens AS previous_end_ns,
        coalesce(input_tokens + output_tokens IS NOT NULL AND CASE
            WHEN is_log THEN name <> lag(name) OVER same_tokens AND end_ns < previous_end_ns + 2_000_000_000
            WHEN start_ns < previous_end_ns THEN coalesce(
                response_id = lag(response_id) OVER same_tokens,
                instrumentation <> lag(instrumentation) OVER same_tokens
            )
        END, false) AS is_twin
    FROM innermost
    WINDOW same_tokens AS (PARTITION BY hash(session, input_tokens, output_tokens) ORDER BY n)
),
twins AS (
    SELECT twin.n, first.n AS first_n
    FROM (FROM compared WHERE is_twin) AS twin
    ASOF JOIN (FROM compared WHERE NOT is_twin) AS first USING (session, input_tokens, output_tokens, n)
),
calls AS MATERIALIZED (
    SELECT n, outermost_model, coalesce(first_n, n) AS call_n FROM innermost LEFT JOIN twins USING (n)
)
SELECT members.n, coalesce(itself.call_n, around.call_n, last_calls.call_n) AS call_n
FROM members
JOIN (SELECT outermost_model, max(call_n) AS call_n FROM calls GROUP BY outermost_model) AS last_calls
    USING (outermost_model)
LEFT JOIN calls AS itself ON itself.n = members.n
LEFT JOIN calls AS around ON around.n = members.model_above;
