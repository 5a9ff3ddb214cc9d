-- One row per span or log record, in the units that people query.
CREATE OR REPLACE VIEW _readable_records AS
SELECT
    records.trace_id, span_id, parent_span_id, session_id,
    resource::JSON ->> '$."service.name"' AS service,
    records.name,
    ['unspecified', 'internal', 'server', 'client', 'producer', 'consumer'][kind + 1] AS kind,
    make_timestamp(start_ns // 1000) AS start_time,
    (end_ns::HUGEINT - start_ns) / 1e6 AS duration_ms,
    status_code = 2 AS is_red,
    ['unset', 'ok', 'error'][status_code + 1] AS status,
    status_message,
    attributes::JSON AS attributes, events::JSON AS events, links::JSON AS links, resource::JSON AS resource,
    scope::JSON AS scope, start_ns, end_ns, is_log
FROM records
LEFT JOIN traces USING (trace_id);

-- One row per span. session_id: NULL when its trace is no session.
CREATE OR REPLACE VIEW spans AS SELECT * EXCLUDE (is_log) FROM _readable_records WHERE NOT is_log;

-- One row per log record. span_id: the span that it was written in.
CREATE OR REPLACE VIEW logs AS
SELECT trace_id, parent_span_id AS span_id, session_id, service, name, start_time AS time, attributes, resource, scope
FROM _readable_records
WHERE is_log;

-- One row per way of instrumenting, replayed on a table of tool calls. A failure is an error or a degraded result.
-- unverified: calls that may be failures too.
-- all_green_sessions: they have a failure, and none of their calls is flagged.
CREATE OR REPLACE MACRO detection_gaps_in(calls) AS TABLE
WITH replayed AS (
    SELECT
        session_id, outcome,
        unnest(['exceptions', 'http_status', 'contract', 'empty_result', 'tracemelon']) AS strategy,
        unnest([by_exceptions, by_http_status, by_contract, by_empty_result, by_tracemelon]) AS is_flagged
    FROM query_table(calls)
    WHERE outcome <> 'not_run' AND (outcome <> 'ok' OR by_empty_result OR by_tracemelon)
),
per_session AS (
    SELECT
        strategy,
        count(*) FILTER (outcome IN ('error', 'degraded')) AS failures,
        count(*) FILTER (outcome IN ('error', 'degraded') AND is_flagged) AS detected,
        count(*) FILTER (outcome = 'ok' AND is_flagged) AS false_alarms,
        count(*) FILTER (outcome = 'unverified') AS unverified,
        bool_or(is_flagged) AS is_flagged
    FROM replayed
    GROUP BY strategy, session_id
)
SELECT
    strategy,
    coalesce(sum(failures), 0)::BIGINT AS failures,
    coalesce(sum(detected), 0)::BIGINT AS detected,
    coalesce(sum(false_alarms), 0)::BIGINT AS false_alarms,
    count(*) FILTER (failures > 0) AS failed_sessions,
    count(*) FILTER (failures > 0 AND NOT is_flagged) AS all_green_sessions,
    coalesce(sum(unverified), 0)::BIGINT AS unverified
FROM unnest(['exceptions', 'http_status', 'contract', 'empty_result', 'tracemelon']) WITH ORDINALITY
    AS strategies(strategy, place)
LEFT JOIN per_session USING (strategy)
GROUP BY strategy, place
ORDER BY place;

CREATE OR REPLACE VIEW detection_gaps AS FROM detection_gaps_in(tool_calls);

-- One row per session and rule that could not check it, with what was lacking.
CREATE OR REPLACE VIEW unchecked AS
SELECT session_id, rules.name AS rule, list_sort(list_intersect(needs, lacks)) AS lacks
FROM sessions
JOIN rules ON list_has_any(needs, lacks);
