-- One row per rule: the selected sessions that it could not check, and those in which it fired.
-- Counting the rows of the `unchecked` view gives the same, and takes 300 ms at a million spans.
WITH skipped AS (
    SELECT name AS rule, sum(sessions)::BIGINT AS unchecked
    FROM (SELECT lacks, count(*) AS sessions FROM selected GROUP BY lacks)
    JOIN rules ON list_has_any(needs, lacks)
    GROUP BY name
),
fired AS (
    SELECT rule, count(DISTINCT session_id) AS fired
    FROM findings
    SEMI JOIN selected USING (session_id)
    WHERE NOT muted
    GROUP BY rule
)
SELECT name AS rule, title, flags, coalesce(unchecked, 0) AS unchecked, coalesce(fired, 0) AS fired
FROM rules
LEFT JOIN skipped ON skipped.rule = name
LEFT JOIN fired ON fired.rule = name
ORDER BY unchecked DESC, title
