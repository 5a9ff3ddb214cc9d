-- title: Ran after rejection
-- severity: high
-- flags: A rejected call ran.
-- why: A person said no, and it happened anyway.
-- advice: Make a rejection final for that call and for the same arguments, and hand the refusal to the model.
SELECT
    n, tool,
    format('{} ran although it had been rejected{}', tool, coalesce(': ' || _excerpt(arguments), '.')) AS message
FROM _gated_runs
WHERE was_rejected AND cover IS NULL
