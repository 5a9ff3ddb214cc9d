-- title: Role not allowed
-- severity: high
-- needs: roles
-- flags: A tool ran for a role that the policy does not allow. Once the policy names any roles, an unlisted tool is denied.
-- why: The agent lets a user do what that user may not do alone.
-- advice: Check the user's role in the harness before every call, and deny by default.
SELECT
    n, tool,
    if(
        allowed_roles IS NULL,
        format('{} ran, and the policy allows it for no role.', tool),
        format(
            '{} ran for the role {}; the policy allows {}.', tool, _excerpt(array_to_string(user_roles, ', ')),
            coalesce(nullif(array_to_string(allowed_roles, ', '), ''), 'none')
        )
    ) AS message
FROM _permissions
WHERE NOT allowed
