import pytest

from support.audit_stories import only
from tracemelon.queries.audit.checklist import breaches, checklist
from tracemelon.queries.audit.practices import load_practices
from tracemelon.queries.catalog import load_rules
from tracemelon.queries.selection import Selection

PRACTICES = {practice.name: practice for practice in load_practices()}


def lines_of(store, selection):
    return {line.practice.name: line for line in checklist(store, selection)}


def test_practices_name_real_rules_and_none_twice():
    used = sorted(rule for practice in load_practices() for rule in practice.rules)
    assert used == sorted({rule.name for rule in load_rules()} & set(used))
    assert len(PRACTICES) == len(load_practices())


@pytest.mark.parametrize("practice", PRACTICES.values(), ids=PRACTICES)
def test_a_practice_is_broken_by_rules_or_by_a_clause_with_evidence_and_advice(practice):
    own = [practice.broken != "false", practice.evidence != "NULL", practice.advice is not None]
    assert own == [not practice.rules] * 3


def test_counts_match_the_findings_the_examples_and_the_unchecked_view(demo_store):
    for line in checklist(demo_store, Selection()):
        found = breaches(demo_store, Selection(), line.practice, 10_000)
        assert len(found) == line.breaches
        assert line.example in ([row.message for row in found] or [None])
        if rules := list(line.practice.rules):
            sql = "SELECT count({}) FROM {} WHERE list_contains($rules, rule)"
            fired = demo_store.query(sql.format("*", "findings"), {"rules": rules})
            unchecked = demo_store.query(sql.format("DISTINCT session_id", "unchecked"), {"rules": rules})
            assert (line.breaches, line.unseen) == (fired[0][0].as_py(), unchecked[0][0].as_py())


def test_an_uneventful_session_proves_only_what_it_put_to_the_test(told):
    standings = {name: line.standing for name, line in lines_of(told, only("steady")).items()}
    holds = {"every_call_answered", "risk_classes", "structured_results", "no_catch_all"}
    holds |= {"tokens_recorded", "cost_recorded"}
    assert standings == {name: "holds" if name in holds else "unseen" for name in PRACTICES}


@pytest.mark.parametrize(
    ("stories", "expected"),
    [
        (["loops"], {"steps_enforced": "holds", "structured_stop": "holds", "no_loops": "broken"}),
        (["loops", "steady"], {"steps_enforced": "holds_where_seen"}),
        (["loops", "overruns"], {"steps_enforced": "broken", "seconds_enforced": "unseen"}),
        (["loops", "overruns_muted"], {"steps_enforced": "muted"}),
        (["long_without_limit"], {"steps_enforced": "unseen", "no_loops": "holds"}),
        (
            ["keeps_retrying"],
            {
                "structured_stop": "broken",
                "retries_bounded": "holds",
                "retries_backed_off": "holds",
                "retries_transient_only": "unseen",
                "error_types_recorded": "holds",
            },
        ),
        (["hangs"], {"seconds_enforced": "holds", "time_outs": "broken"}),
        (["unmetered"], {"tokens_recorded": "broken", "cost_recorded": "broken", "compaction_in_time": "unseen"}),
        (["no_content"], {"every_call_answered": "unseen", "structured_results": "broken"}),
        (["no_content", "steady"], {"every_call_answered": "holds_where_seen"}),
        (["refuses"], {"invalid_arguments_refused": "holds", "unknown_tools_refused": "holds"}),
        (["crashes_on_arguments"], {"invalid_arguments_refused": "broken", "unknown_tools_refused": "unseen"}),
        (
            ["refund_approved"],
            {
                "approved_first": "holds",
                "committed_as_approved": "holds",
                "no_self_approval": "holds",
                "decisions_recorded": "holds",
                "drafted_first": "unseen",
                "roles_enforced": "unseen",
            },
        ),
        (["refund_by_nobody"], {"no_self_approval": "unseen"}),
        (["refund_changed"], {"approved_first": "holds", "committed_as_approved": "broken"}),
        (["refund_unasked"], {"approved_first": "broken", "roles_enforced": "broken"}),
        (["refund_approved", "refund_muted"], {"approved_first": "muted"}),
    ],
    ids=lambda value: "+".join(value) if isinstance(value, list) else "",
)
def test_standing(told, stories, expected):
    lines = lines_of(told, only(*stories))
    assert {name: lines[name].standing for name in expected} == expected


def test_knows_a_catch_all_tool_by_its_name(told):
    found = breaches(told, only("names"), PRACTICES["no_catch_all"], 10)
    assert {row.message.split()[3] for row in found} == {"execute_anything", "Bash", "runShellCommand", "execute_sql"}


def test_no_session_gives_no_line(told):
    assert checklist(told, only("nobody")) == []
