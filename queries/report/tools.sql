-- One row per tool that ran, those whose results are least certain first.
SELECT
    tool,
    count(*) AS calls,
    count(contract_status) AS with_contract,
    count(*) FILTER (hidden) AS hidden,
    count(*) FILTER (outcome = 'unverified') AS unverified
FROM selected_calls
WHERE outcome <> 'not_run'
GROUP BY tool
ORDER BY count(*) FILTER (hidden OR outcome = 'unverified') DESC, calls DESC, tool
