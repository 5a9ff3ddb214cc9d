-- One row per quarter of an hour in which sessions began. Every time zone's midnight falls between two of them.
SELECT
    epoch_ms(start_time) // 900_000 * 900 AS epoch_seconds,
    count(*) AS sessions,
    count(*) FILTER (($service IS NULL OR service = $service) AND ($agent IS NULL OR agent = $agent)) AS matching
FROM sessions
WHERE start_time IS NOT NULL
GROUP BY ALL
