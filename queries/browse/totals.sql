-- One row per verdict of the selected sessions. green: those with no red span, which is success as the spans claim it.
SELECT
    verdict, count(*) AS sessions, count(*) FILTER (red_spans = 0) AS green,
    min(start_time) AS first_time, max(start_time) AS last_time
FROM selected
GROUP BY verdict
