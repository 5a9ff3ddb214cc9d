-- One row per run: its verdict, and the problem that decides it.
CREATE TABLE _verdicts AS
WITH worst AS (
    SELECT * FROM _problems
    QUALIFY row_number() OVER (PARTITION BY run ORDER BY _severity_of(verdict) DESC, priority, n, kind, sentence) = 1
)
SELECT
    run,
    coalesce(verdict, 'healthy') AS verdict,
    coalesce(cause_n, worst.n) AS cause_n,
    coalesce(sentence, CASE stop_reason
        WHEN 'awaiting_approval' THEN 'Nothing has failed; the run waits for an approval.'
        WHEN 'interrupted' THEN 'Nothing failed before the user stopped the run.'
        WHEN 'incomplete' THEN 'Nothing has failed so far; the trace does not show the end of the run.'
        ELSE 'Nothing in the trace shows a failure.'
    END) AS reason
FROM _runs
LEFT JOIN worst USING (run);
