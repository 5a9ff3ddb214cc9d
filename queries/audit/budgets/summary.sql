-- One row per budget. near_reference: sessions with no limit that came near the reference line, or passed it.
SELECT
    budget, count(*) AS sessions,
    count(*) FILTER (standing = 'overrun') AS overrun,
    count(*) FILTER (standing = 'exhausted') AS exhausted,
    count(*) FILTER (standing = 'near') AS near,
    count(*) FILTER (standing = 'muted') AS muted,
    count(*) FILTER (standing = 'unknown') AS unknown,
    count(*) FILTER (limit_source = 'reference') AS without_limit,
    count(*) FILTER (standing = 'no_limit' AND state = 'near') AS near_reference,
    min(allowed) FILTER (limit_source = 'reference') AS reference,
    min(allowed) FILTER (limit_source <> 'reference') AS lowest_limit,
    max(allowed) FILTER (limit_source <> 'reference') AS highest_limit,
    max(used) AS most
FROM budget_uses
GROUP BY budget
