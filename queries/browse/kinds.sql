-- One row per kind of failure: how many calls of that kind each way of instrumenting would flag.
SELECT
    failure_kind, count(*) AS failures, count(contract_status) AS with_contract,
    {
        exceptions: count(*) FILTER (by_exceptions),
        http_status: count(*) FILTER (by_http_status),
        empty_result: count(*) FILTER (by_empty_result),
        tracemelon: count(*) FILTER (by_tracemelon),
        contract: count(*) FILTER (by_contract)
    } AS flagged
FROM selected_calls
WHERE outcome IN ('error', 'degraded')
GROUP BY failure_kind
ORDER BY list_position(
    ['timeout', 'exception', 'http_error', 'body_error', 'empty_result', 'partial_result'], failure_kind
)
