-- title: Ran with other arguments
-- severity: high
-- needs: arguments
-- flags: The call ran with other arguments than those approved.
-- why: The approver agreed to one action, and another was carried out.
-- advice: Bind each approval to a digest of the arguments, and ask again when they change.
WITH mismatched AS (
    SELECT ran.n, ran.tool, coalesce(approved.arguments, requested_arguments) AS agreed, ran.arguments AS used
    FROM _gated_runs AS ran
    JOIN _decisions AS approved USING (call)
    WHERE cover = 'own' AND coalesce(
        ran.arguments_digest <> approved.arguments_digest,
        -- A decision that names only the call is about the model's request, to which the harness may add defaults.
        is_recorded AND NOT try(json_contains(ran.arguments, requested_arguments))
    )
)
SELECT
    n, tool,
    format(
        '{} was approved with {} and ran with {}.',
        tool, _excerpt(_fields_not_in(agreed, used)), _excerpt(_fields_not_in(used, agreed))
    ) AS message
FROM mismatched
