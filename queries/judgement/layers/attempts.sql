-- One row per attempt at a tool call, and one per call that has no span or never ran.
-- n: the span to cite. For a call without one, that is the model call that was handed its result, or that asked.
CREATE TABLE _attempts AS
WITH ran AS (
    SELECT *, m = max(m) OVER (PARTITION BY call) AS is_last FROM _executions WHERE NOT is_pause AND NOT is_refusal
),
with_span AS (
    SELECT
        ran.* EXCLUDE (is_pause, is_refusal, is_last, arguments, arguments_digest, result),
        true AS has_span, true AS did_run, false AS is_unanswered,
        -- Some instrumentations record a lone argument without its name.
        request.arguments IS NOT NULL AND coalesce(ran.arguments NOT LIKE '{%', true) AS prefers_request,
        if(prefers_request, request.arguments, ran.arguments) AS arguments,
        if(prefers_request, request.arguments_digest, ran.arguments_digest) AS arguments_digest,
        if(is_last, handed_m, NULL) AS handed_m,
        if(
            is_last AND (ran.result IS NULL OR (handed.result.state = 'error' AND ran.result.state <> 'error')),
            handed.result, ran.result
        ) AS result
    FROM ran
    JOIN _calls USING (call)
    LEFT JOIN _mentions AS request ON request.m = request_m
    LEFT JOIN (FROM _mentions WHERE kind = 'result' AND result.state IS NOT NULL) AS handed ON handed.m = handed_m
),
traced_tools AS (
    SELECT DISTINCT session, tool FROM _executions
),
without_span AS (
    SELECT
        call, _calls.session, coalesce(_calls.tool, 'unknown tool') AS tool, handed_m, first.m,
        cited.n, cited.run, coalesce(asker.scope_n, span.scope_n) AS scope_n, span.agent, span.red_above,
        span.service_version, first.arguments, first.arguments_digest, handed.result,
        coalesce(asker.end_ns, first.at_ns) AS start_ns,
        false AS has_span, false AS is_red, false AS span_failed,
        -- After a rejection, what the model is handed is the refusal, unless it is plainly the tool's own data.
        coalesce(decided.decision IN ('rejected', 'pending'), false) AND NOT coalesce(
            traced.session IS NULL AND handed.result.state = 'data' AND handed.result.text LIKE '{%'
            AND NOT regexp_matches(
                handed.result.text, '(?i)reject|den[iy]|declin|refus|approv|pending|cancel|거[부절]|승인'
            ),
            false
        ) AS is_held,
        coalesce(asker.n < next_steps.last_n, false) AS model_went_on,
        -- A request that only carries structured output gets no result either, but no later prompt repeats it.
        handed_m IS NULL AND decided.decision IS NULL
            AND (lacks_its_result OR (model_went_on AND same_tool.tool IS NOT NULL)) AS is_unanswered,
        NOT is_held AND NOT is_unanswered AND handed.result.state IS DISTINCT FROM 'cut_off'
            AND (handed_m IS NOT NULL OR (model_went_on AND traced.session IS NULL)) AS did_run
    FROM _calls
    ANTI JOIN ran USING (call)
    JOIN _mentions AS first ON first.m = call
    JOIN _mentions AS cited ON cited.m = coalesce(last_execution_m, handed_m, last_m, call)
    JOIN _spans AS span ON span.n = cited.n
    LEFT JOIN _mentions AS handed ON handed.m = handed_m
    LEFT JOIN _decisions AS decided USING (call)
    LEFT JOIN _model_calls AS asker ON asker.n = first.n AND first.kind = 'request'
    LEFT JOIN (SELECT scope_n, max(n) AS last_n FROM _model_calls WHERE NOT failed GROUP BY scope_n) AS next_steps
        ON next_steps.scope_n = asker.scope_n
    LEFT JOIN traced_tools AS same_tool ON same_tool.session = _calls.session AND same_tool.tool = _calls.tool
    LEFT JOIN (SELECT DISTINCT session FROM traced_tools) AS traced ON traced.session = _calls.session
    -- A result that joins nothing belongs to one of that tool's spans, if it has any.
    WHERE first.kind NOT IN ('result', 'no_result')
        OR (same_tool.tool IS NULL AND coalesce(_calls.tool, _calls.call_id) IS NOT NULL)
)
SELECT * EXCLUDE (prefers_request) FROM with_span
UNION ALL BY NAME
SELECT * EXCLUDE (is_held, model_went_on) FROM without_span;
