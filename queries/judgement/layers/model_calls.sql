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
                response_id = lag(response_id) OVER same_tokens, instrumentation <> lag(instrumentation) OVER same_tokens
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

-- One row per model call. What its own span lacks comes from its wrappers and log records.
-- usage_n: the span whose tokens count. said_n: the span that holds its reply.
CREATE TABLE _model_calls AS
WITH others AS (
    SELECT
        call_n,
        arg_max(model, n) AS model,
        arg_max(provider, n) AS provider,
        arg_max(finish_reason, n) AS finish_reason,
        max(n) FILTER (coalesce(input_tokens, output_tokens) IS NOT NULL) AS usage_n,
        arg_max(cost_usd, n) AS cost_usd,
        -- With content off, log records still come, and a reply's looks like an empty one.
        if(
            count(question) > 0,
            max(n) FILTER (reply IS NOT NULL),
            max(n) FILTER (reply <> '' OR (reply = '' AND is_log IS NULL))
        ) AS said_n,
        bool_or(has_input) AS has_input,
        bool_or(asks_for_tools) AS asks_for_tools
    FROM _model_members
    JOIN _spans USING (n)
    WHERE n <> call_n
    GROUP BY call_n
),
merged AS (
    SELECT
        own.n, session, run, scope_n, tool_n, depth, agent, red_above, start_ns, end_ns, is_log, runs_compacted,
        limit_steps, limit_is_frameworks, limit_seconds, limit_tokens, limit_cost_usd,
        error_text, error_type, exception_type, error_template,
        coalesce(own.model, others.model) AS model,
        coalesce(own.provider, others.provider) AS provider,
        coalesce(own.finish_reason, others.finish_reason) AS finish_reason,
        if(coalesce(own.input_tokens, own.output_tokens) IS NULL, others.usage_n, own.n) AS usage_n,
        coalesce(own.cost_usd, others.cost_usd) AS recorded_cost_usd,
        if(own.reply IS NULL, others.said_n, own.n) AS said_n,
        coalesce(own.has_input, others.has_input, false) AS has_input,
        coalesce(own.asks_for_tools, others.asks_for_tools, own.finish_reason = 'tool_call', false) AS asks_for_tools,
        is_control_flow IS NULL AND coalesce(
            is_red OR own.finish_reason = 'error' OR (
                (error_text IS NOT NULL OR flagged_failed) AND coalesce(own.reply, '') = '' AND own.asks_for_tools IS NULL
            ),
            false
        ) AS failed
    FROM _model_members
    JOIN _spans AS own USING (n)
    LEFT JOIN others USING (call_n)
    WHERE n = call_n
)
SELECT
    merged.*, usage.input_tokens, usage.output_tokens, usage.cache_read_tokens, usage.cache_write_tokens,
    failed AND coalesce(merged.n < last_success.n, false) AS recovered
FROM merged
LEFT JOIN _spans AS usage ON usage.n = merged.usage_n
LEFT JOIN (SELECT run, max(n) AS n FROM merged WHERE NOT failed GROUP BY run) AS last_success
    ON last_success.run = merged.run;

-- One row per span whose tokens or cost count. An agent's totals count only where no model call under it has any.
CREATE TABLE _usage AS
WITH totals AS (
    SELECT * FROM _spans AS agent
    WHERE role = 'agent'
        AND (input_tokens > 0 OR output_tokens > 0)
        AND NOT EXISTS (
            FROM _model_calls AS call
            WHERE call.run = agent.run AND usage_n IS NOT NULL AND call.depth >= agent.depth
                AND coalesce(call.start_ns <= agent.end_ns AND call.end_ns >= agent.start_ns, true)
        )
)
SELECT
    n, session, run, start_ns, model, provider, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens,
    recorded_cost_usd
FROM _model_calls
WHERE usage_n IS NOT NULL OR recorded_cost_usd IS NOT NULL OR (NOT failed AND run NOT IN (SELECT run FROM totals))
UNION ALL BY NAME
SELECT
    n, session, run, start_ns, provider, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens,
    coalesce(model, (SELECT min(model) FROM _model_calls WHERE _model_calls.run = totals.run)) AS model,
    cost_usd AS recorded_cost_usd
FROM totals
WHERE n NOT IN (SELECT scope_n FROM totals)
UNION ALL BY NAME
SELECT n, session, run, start_ns, cost_usd AS recorded_cost_usd
FROM _spans
WHERE cost_usd IS NOT NULL AND (role = 'embedding' OR tool_n = n)
    -- A tool that runs a sub-agent repeats what that cost.
    AND n NOT IN (SELECT tool_n FROM _model_calls WHERE tool_n IS NOT NULL AND recorded_cost_usd IS NOT NULL);

-- The prices that Python must look up. They can change by the hour.
CREATE VIEW _wanted_rates AS
SELECT DISTINCT model, coalesce(provider, '') AS provider, coalesce(start_ns // 3_600_000_000_000, 0) AS hour
FROM _usage
WHERE recorded_cost_usd IS NULL AND model IS NOT NULL AND input_tokens IS NOT NULL;
