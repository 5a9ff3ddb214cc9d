-- One row per tool and set of roles that ran it. roles: empty when none is recorded.
SELECT
    tool, list_sort(coalesce(user_roles, [])) AS roles, sum(calls)::BIGINT AS calls,
    coalesce(sum(calls) FILTER (NOT role_allowed), 0)::BIGINT AS not_allowed
FROM (SELECT tool, user_roles, role_allowed, count(*) AS calls FROM selected_calls WHERE took_effect GROUP BY ALL)
GROUP BY ALL
ORDER BY ALL
