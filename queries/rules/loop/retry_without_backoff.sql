-- title: Retry without backoff
-- severity: low
-- needs: error_types
-- flags: The harness retries rate_limit, timeout or service_unavailable within 250 ms.
-- why: The backend has had no time to recover, so the retry is likely to fail and to prolong the outage.
-- advice: Wait before each retry, doubling the wait and adding jitter, and honour Retry-After.
SELECT n, tool, format('{} was retried {:.0f} ms after {}.', tool, waited_ms, cause) AS message
FROM _retries
WHERE cause IN ('rate_limit', 'timeout', 'service_unavailable')
    AND waited_ms < 250
    AND NOT EXISTS (FROM _model_calls AS step WHERE step.run = _retries.run AND step.n BETWEEN failed_n AND _retries.n)
