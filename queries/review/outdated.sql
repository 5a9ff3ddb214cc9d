-- At most one row: the sessions whose spans lie elsewhere, and that were not judged as the store now judges.
SELECT count(DISTINCT session_id) AS sessions
FROM elsewhere
WHERE judged_by <> (SELECT judged_by FROM store_info)
HAVING sessions > 0
