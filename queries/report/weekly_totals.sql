-- One row per week and verdict. place: from 1, that of the week's start in $starts.
SELECT
    len(list_filter($starts::TIMESTAMP[], lambda week_start: week_start <= start_time)) AS place,
    verdict,
    count(*) AS sessions,
    count(*) FILTER (red_spans = 0) AS without_red,
    count(*) FILTER (status = 'false_alarm') AS false_alarms,
    count(*) FILTER (status = 'confirmed') AS confirmed,
    count(*) FILTER (status = 'fixed') AS fixed
FROM selected
LEFT JOIN reviews USING (session_id)
GROUP BY ALL
