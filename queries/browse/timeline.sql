-- One row per stretch of time and verdict. Weeks begin on Monday.
SELECT time_bucket($step::INTERVAL, start_time) AS start_time, verdict, count(*) AS sessions
FROM selected
WHERE start_time IS NOT NULL
GROUP BY ALL
ORDER BY ALL
