-- One row per thing that the selected sessions lack and instrumentation that recorded them, commonest first.
WITH lacking AS (
    SELECT unnest(lacks) AS lack, coalesce(instrumentation, 'unknown') AS instrumentation, service FROM selected
)
SELECT
    lack, instrumentation, count(*) AS sessions, list_distinct(list(service)) AS services,
    array(SELECT title FROM rules WHERE list_contains(needs, lack) ORDER BY title) AS disabled_checks
FROM lacking
GROUP BY lack, instrumentation
ORDER BY sessions DESC, lack, instrumentation
