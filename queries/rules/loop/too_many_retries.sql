-- title: Too many retries
-- severity: medium
-- needs: arguments
-- flags: More than two retries of one call.
-- why: Further retries seldom work, keep the user waiting, and add load to a backend that is already in trouble.
-- advice: Stop after two retries, and hand the error to the model.
SELECT n, tool, format('{} was retried a third time{}.', tool, coalesce(', after ' || cause, '')) AS message
FROM _retries
WHERE retry_number = 3
