-- One row per selected session. A paragraph none of whose parameters is set is left out, so it costs nothing.
SELECT * FROM sessions WHERE true

AND start_time >= $since

AND start_time < $until

AND list_contains($service, service)

AND list_contains($agent, agent)

AND list_has_any(tools, $tool)

AND list_contains($verdict, verdict)

AND if(red_spans = 0, 'green', 'red') = $spans

AND stop_reason = $stop_reason

AND service_version = $version

AND user_id = $user

AND coalesce(instrumentation, 'unknown') = $instrumentation

AND list_contains(lacks, $lacks)

AND session_id IN (SELECT session_id FROM unchecked WHERE rule = $unchecked)

AND session_id IN (SELECT session_id FROM findings WHERE rule = $rule AND NOT muted)

AND session_id IN (SELECT session_id FROM findings WHERE family = $family AND NOT muted)

AND session_id IN (SELECT session_id FROM findings WHERE family = 'answers' AND tool = $answers_from AND NOT muted)

AND session_id IN (SELECT session_id FROM problems WHERE kind = $problem)

AND coalesce((SELECT any_value(status) FROM reviews WHERE reviews.session_id = sessions.session_id), 'none') = $review

-- These describe one and the same call, which is also a call of the selected tools.
AND session_id IN (
    SELECT session_id FROM selected_tools_calls
    WHERE ($template IS NULL OR template = $template)
        AND ($failure_kind IS NULL OR failure_kind = $failure_kind)
        AND ($outcome IS NULL OR outcome = $outcome)
        AND CASE $calls::VARCHAR
            WHEN 'failed' THEN outcome IN ('error', 'degraded')
            WHEN 'hidden' THEN hidden
            WHEN 'with_contract' THEN contract_status IS NOT NULL AND outcome <> 'not_run'
            ELSE $calls IS NULL
        END
)

AND session_id IN (
    SELECT session_id FROM budgets
    WHERE ($budget IS NULL OR budget = $budget) AND ($state IS NULL OR coalesce(state, 'unknown') = $state)
)

AND session_id IN (SELECT session_id FROM approvals WHERE decision = $decision)
