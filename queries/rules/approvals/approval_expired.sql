-- title: Approval expired
-- severity: medium
-- flags: The call ran after its approval's time was up.
-- why: What the approver saw may no longer have been true.
-- advice: Check the approval's age just before the call, and ask again when it has expired.
SELECT
    ran.n, ran.tool,
    format(
        '{} ran {:.0f} s after an approval that was valid for {:g} s.', ran.tool, (start_ns - decided_ns) / 1e9,
        valid_seconds
    )
        AS message
FROM _gated_runs AS ran
JOIN _decisions ON _decisions.call = covering_call
WHERE cover IS NOT NULL AND (start_ns - decided_ns) / 1e9 > valid_seconds
