-- title: Commit without a draft
-- severity: high
-- needs: draft_tools, arguments, results
-- flags: A commit tool ran on a draft that its draft tool never returned in this session.
-- why: What was sent is not something that anybody prepared or saw here.
-- advice: Have the commit tool accept only draft ids that were issued in the same session.
SELECT
    n, tool,
    format(
        '{} ran on {}, which {} never returned in this session.', tool, coalesce(_excerpt(draft_ids[-1]), 'a draft'),
        draft_tool
    )
        AS message
FROM _commits
WHERE took_effect AND NOT may_have_a_draft
