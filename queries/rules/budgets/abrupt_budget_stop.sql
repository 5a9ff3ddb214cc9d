-- title: Budget stop by a crash
-- severity: medium
-- flags: A budget stopped the run by an exception, not by a structured result.
-- why: The caller gets a stack trace instead of what was done so far and why the run ended.
-- advice: Catch the limit in the harness, and return a status, the stop reason and the partial result.
SELECT n, 'The budget stop came as an exception: ' || _excerpt(text) AS message
FROM _budget_stops
WHERE is_abrupt
