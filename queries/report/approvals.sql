-- One row for all approvals, then one per tool. without_request: gated calls that had no request of their own.
SELECT
    tool,
    count(*) FILTER (decision <> 'none') AS requests,
    count(*) FILTER (decision = 'approved') AS approved,
    count(*) FILTER (decision = 'rejected') AS rejected,
    count(*) FILTER (decision = 'pending') AS pending,
    count(*) FILTER (decision = 'none') AS without_request,
    median(wait_seconds) AS median_wait_seconds,
    max(wait_seconds) AS longest_wait_seconds
FROM approvals
SEMI JOIN selected USING (session_id)
GROUP BY ROLLUP (tool)
ORDER BY grouping(tool) DESC, count(*) DESC, tool
