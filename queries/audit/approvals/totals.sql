-- One row for all requests (by 'all'), one per tool and one per approver.
-- Waits are those of decisions that no model or policy made: these take no time, and would hide a slow queue.
SELECT
    CASE WHEN grouping(tool) = 0 THEN 'tool' WHEN grouping(approver) = 0 THEN 'approver' ELSE 'all' END AS by,
    coalesce(tool, approver) AS name,
    count(*) FILTER (decision = 'approved') AS approved,
    count(*) FILTER (decision = 'rejected') AS rejected,
    count(*) FILTER (decision = 'pending') AS pending,
    count(*) FILTER (decision = 'none') AS unasked,
    median(waited_for_a_person) AS median_wait_seconds,
    max(waited_for_a_person) AS longest_wait_seconds
FROM (
    SELECT tool, approver, decision, if(approver_type IN ('model', 'policy'), NULL, wait_seconds) AS waited_for_a_person
    FROM decisions
)
GROUP BY GROUPING SETS ((), (tool), (approver))
HAVING grouping(approver) = 1 OR approved + rejected > 0
ORDER BY approved + rejected + pending + unasked DESC, name
