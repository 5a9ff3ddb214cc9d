from contextlib import closing
from datetime import datetime, timedelta

import pytest

from support.audit_stories import HOSTILE, STORIES
from support.screens import html_of, links_of, open_screen, rows_of, text_of
from support.story import Story, write_dump
from tracemelon.dashboard.audit.budget_charts import pressure_chart
from tracemelon.ingest.loading import load, sources_in
from tracemelon.ingest.store.local import LocalStore
from tracemelon.queries.audit.budgets.use import BUDGETS, Day


@pytest.mark.parametrize("budget", BUDGETS)
def test_each_budget_has_a_what_if(told, budget):
    app = open_screen(told, "budgets", of=budget, service="steady")
    app.number_input[0].set_value({"steps": 2, "seconds": 15, "tokens_per_turn": 2000, "cost_usd": 0.2}[budget]).run()
    assert "Healthy sessions cut off 1 100% of 1" in text_of(app)
    assert "Model calls saved 2 past the new limit Cost saved $0.20" in text_of(app)


def test_a_reference_line_is_not_shown_as_a_limit(told):
    app = open_screen(told, "budgets", service="long_without_limit")
    assert "Overrun – cannot be seen in these traces" in text_of(app)
    assert ["assistant 1 session", "30", "30", "30", "none reference 25", "–", "–", "–"] in rows_of(app)
    assert "not a limit" in app.get("plotly_chart")[0].proto.spec


def test_unknown_cost_is_never_zero(told):
    assert "Use unknown 1" in text_of(open_screen(told, "budgets", of="cost_usd", service="unmetered"))
    app = open_screen(told, "budgets", service="keeps_retrying")
    assert ["Failures and retries lookup", "1", "unknown"] in [row[:3] for row in rows_of(app)]
    assert "Cost saved Unknown no price for 2 calls" in text_of(app.number_input[0].set_value(1).run())


def test_muted_findings_are_counted_in_view(told):
    assert "Left out: 1 overrun or exhausted session that the policy mutes" in text_of(open_screen(told, "budgets"))
    for name in ("approvals", "checklist"):
        assert "Left out: 1 finding that the policy mutes" in text_of(open_screen(told, name, service="refund_muted"))


def test_a_mismatch_shows_the_arguments_side_by_side(told):
    assert "Argument Approved Ran with amount 10 99" in text_of(
        open_screen(told, "approvals", kind="approval_mismatch")
    )


def test_no_violation_is_no_clean_bill_where_rules_could_not_check(told):
    text = text_of(open_screen(told, "approvals", service="no_content"))
    assert "Violations – not all could be checked" in text
    assert "That is no clean bill" in text


@pytest.mark.parametrize("view", ["violations", "trail"])
def test_trace_text_stays_text(told, view):
    app = open_screen(told, "approvals", view=view)
    assert HOSTILE in text_of(app)
    assert "<img" not in html_of(app)


@pytest.mark.parametrize(
    ("view", "row"),
    [
        ("waits", ["lead-2", "0", "1", "100%", "60 s", "60 s"]),
        ("roles", ["refund", "allowed, unused", "allowed, unused", "4 ran", "1 not allowed", "unknown"]),
    ],
)
def test_the_other_views_of_approvals(told, view, row):
    assert row in rows_of(open_screen(told, "approvals", view=view))


def test_every_practice_that_cannot_be_seen_says_what_to_record(told):
    unseen = [row for row in rows_of(open_screen(told, "checklist", service="steady")) if row[1] == "Cannot be seen"]
    assert len(unseen) == 22
    assert all("record " in row[2].lower() for row in unseen)
    assert ["Retries are bounded", "Cannot be seen"] in [row[:2] for row in unseen if "no failed call" in row[2]]


def test_a_broken_practice_leads_to_its_sessions(told):
    assert "./checklist?practice=steps_enforced" in links_of(open_screen(told, "checklist"))
    examples = open_screen(told, "checklist", practice="steps_enforced")
    assert [row[1] for row in rows_of(examples)] == ["It took 4 steps, with a limit of 2."]
    assert any(url.startswith("./session?id=overruns&span=") for url in links_of(examples))


@pytest.mark.parametrize("name", ["budgets", "approvals", "checklist"])
def test_an_empty_selection_and_a_mistyped_address(told, name):
    assert "No session matches" in text_of(open_screen(told, name, service="nobody"))
    nonsense = dict.fromkeys(["of", "view", "kind", "burner", "practice", "only", "page"], "nonsense")
    assert rows_of(open_screen(told, name, **nonsense)) == rows_of(open_screen(told, name))


def test_a_policy_is_drafted_refused_applied_and_brought_back(tmp_path):
    def press(label):
        next(button for button in app.button if button.label.startswith(label)).click().run()
        assert not app.exception

    story = Story("empty")
    story.call(returns={"items": []})
    story.answer()
    STORIES["refund_unasked"](story)
    story.end()
    old, new = "# old\n", '[tools.lookup]\nempty_result = "ok"\n[tools.refund]\nrisk_class = "financial"\n'
    with closing(LocalStore(tmp_path / "store.duckdb")) as store:
        store.apply_policy(old)
        load(store, sources_in([write_dump(tmp_path / "dump", story.spans())]))
        app = open_screen(store, "policy")
        assert app.text_area[0].value == old
        press("Start from the draft")
        assert '# [tools."refund"]' in app.text_area[0].value

        app.text_area[0].set_value("[budgets]\n\nstpes = 3\n")
        press("Apply")
        assert "line 3" in app.error[0].value
        assert ">    3  stpes = 3" in app.code[0].value
        assert store.policy_source() == old

        app.text_area[0].set_value(new)
        press("Apply")
        assert store.policy_source() == new
        assert rows_of(app) == [["Unverified", "Healthy", "1", "empty"], ["Ran without approval", "0", "1", "0"]]
        press("Put the previous policy back")
        assert (app.text_area[0].value, store.policy_source()) == (old, new)


def test_a_lone_day_is_drawn_within_a_week():
    day = datetime(2026, 12, 14)
    first, last = pressure_chart([Day(overrun=1, exhausted=0, near=0, day=day)]).layout.xaxis.range
    assert first < day < last == first + timedelta(weeks=1)
