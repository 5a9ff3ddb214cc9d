-- title: Unsafe retry
-- severity: high
-- needs: idempotency, error_types
-- flags: A tool that is not idempotent is retried after a timeout.
-- why: A call that timed out may have worked. Repeating it can pay, send or book twice.
-- advice: Send an idempotency key, or look up whether the first attempt worked before repeating it.
SELECT
    n, tool, format('{} is not idempotent, and was retried after a timeout; it may have acted twice.', tool) AS message
FROM _retries
WHERE cause = 'timeout' AND NOT idempotent AND did_run
