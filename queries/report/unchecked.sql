-- One row per thing that sessions lack, with the rules that therefore could not check them.
WITH lacking AS (
    SELECT lack, count(*) AS sessions FROM (SELECT unnest(lacks) AS lack FROM selected) GROUP BY lack
)
SELECT lack, sessions, list(rules.name ORDER BY rules.name) AS rules
FROM lacking
JOIN rules ON list_contains(needs, lack)
GROUP BY lack, sessions
ORDER BY sessions DESC, lack
