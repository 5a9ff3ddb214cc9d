-- title: Permanent error retried
-- severity: medium
-- needs: arguments, error_types
-- flags: The same call is repeated after permission_denied, schema_invalid, budget_exceeded or approval_rejected.
-- why: Nothing has changed, so the retry cannot work. It wastes budget and can look like an attack on the backend.
-- advice: Retry only rate limits, time-outs and outages. Hand every other error to the model as final.
SELECT n, tool, format('{} was called again, unchanged, after {}.', tool, cause) AS message
FROM _retries
WHERE cause IN ('permission_denied', 'schema_invalid', 'budget_exceeded', 'approval_rejected')
