-- One row per set of things that selected sessions lack, the empty set too.
SELECT lacks, count(*) AS sessions FROM selected GROUP BY lacks
