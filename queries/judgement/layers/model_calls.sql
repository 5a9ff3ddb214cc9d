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
                (error_text IS NOT NULL OR flagged_failed) AND coalesce(own.reply, '') = ''
                AND own.asks_for_tools IS NULL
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
