from collections import defaultdict

import pytest

from support.audit_stories import only
from tracemelon.queries.audit.budgets import use
from tracemelon.queries.selection import Selection

ALL = Selection()


@pytest.mark.parametrize("budget", use.BUDGETS)
def test_every_view_adds_up_to_the_budgets_table(demo_store, budget):
    rows = demo_store.query("SELECT state, count(*) AS n FROM budgets WHERE budget = $b GROUP BY 1", {"b": budget})
    stored = defaultdict(int, zip(*rows.to_pydict().values(), strict=True))
    for state in ("overrun", "exhausted", "near"):
        assert getattr(use.summaries(demo_store, ALL)[budget], state) == stored[state]
    for view in (use.by_agent, use.by_day):
        found = view(demo_store, ALL, budget)
        for state in ("overrun", "exhausted", "near"):
            assert sum(getattr(row, state) for row in found) == stored[state]
    assert sum(bar.sessions for bar in use.spread(demo_store, ALL, budget)) == sum(stored.values())
    assert sum(burn.sessions for burn in use.burns(demo_store, ALL, budget)) == sum(stored.values()) - stored["within"]


def test_endings_count_every_run_and_tell_crashes_from_structured_stops(told):
    found = use.endings(told, only("two_turns", "loops", "hangs", "keeps_retrying"))
    assert [(row.stop_reason, row.is_crash, row.runs) for row in found] == [
        ("answered", False, 2),
        ("budget", False, 2),
        ("budget", True, 1),
    ]


def test_passing_a_reference_line_is_neither_an_overrun_nor_near_a_limit(told):
    selection = only("long_without_limit")
    steps = use.summaries(told, selection)["steps"]
    assert (steps.overrun, steps.near, steps.without_limit, steps.near_reference) == (0, 0, 1, 1)
    assert (steps.reference, steps.lowest_limit) == (25, None)
    assert use.spread(told, selection, "steps") == [use.Bar(True, 110, "no_limit", 1)]
    assert use.burns(told, selection, "steps") == []


def test_a_run_that_stops_on_its_limit_is_drawn_inside_it(told):
    assert use.spread(told, only("loops", "overruns"), "steps") == [
        use.Bar(False, 90, "exhausted", 1),
        use.Bar(False, 150, "overrun", 1),
    ]


def test_unknown_use_is_counted_apart(told):
    selection = only("unmetered", "steady")
    assert {name: row.unknown for name, row in use.summaries(told, selection).items()} == {
        "steps": 0,
        "seconds": 0,
        "tokens_per_turn": 1,
        "cost_usd": 1,
    }
    [agent] = use.by_agent(told, selection, "tokens_per_turn")
    assert (agent.sessions, agent.unknown, agent.median) == (2, 1, 4000)


def test_a_muted_overrun_is_left_out_and_counted(told):
    selection = only("overruns", "overruns_muted")
    steps = use.summaries(told, selection)["steps"]
    assert (steps.overrun, steps.muted) == (1, 1)
    assert [row.session_id for row in use.pressed_sessions(told, selection, "steps", None, 10)] == ["overruns"]


@pytest.mark.parametrize(
    ("name", "budget", "burner"),
    [
        ("loops", "steps", "loop"),
        ("keeps_retrying", "steps", "retries"),
        ("fat_result", "tokens_per_turn", "fat_result"),
        ("hangs", "seconds", "slow_tools"),
        ("overruns", "steps", "other"),
    ],
)
def test_names_what_burned_the_budget(told, name, budget, burner):
    [session] = use.pressed_sessions(told, only(name), budget, burner, 10)
    assert (session.session_id, session.tool) == (name, None if burner == "other" else "lookup")


def test_the_cost_of_a_burn_is_unknown_without_prices(told):
    assert use.burns(told, only("loops", "keeps_retrying"), "steps") == [
        use.Burn("loop", 1, 0.5, 0, ["lookup"]),
        use.Burn("retries", 1, None, 1, ["lookup"]),
    ]


@pytest.mark.parametrize(
    ("name", "budget", "limit", "saved_calls"),
    [
        ("steady", "steps", 1, 3),
        ("steady", "steps", 3, 1),
        ("steady", "steps", 4, 0),
        ("steady", "seconds", 15, 2),
        ("steady", "seconds", 31, 0),
        ("steady", "tokens_per_turn", 2000, 2),
        ("steady", "tokens_per_turn", 3500, 0),  # only the answer is larger, and no call follows it
        ("steady", "cost_usd", 0.3, 1),
        ("steady", "cost_usd", 0.31, 0),
        ("two_turns", "steps", 1, 2),  # steps start again with each run
        ("two_turns", "steps", 2, 0),
        ("two_turns", "cost_usd", 0.1, 3),  # cost does not
        ("compacts", "tokens_per_turn", 5000, 0),
    ],
)
def test_what_if_saves_the_calls_from_the_limit_on(told, name, budget, limit, saved_calls):
    replay = use.what_if(told, only(name), budget, limit)
    assert (replay.healthy, replay.healthy_cut_off, replay.saved_calls) == (1, min(saved_calls, 1), saved_calls)
    assert replay.saved_usd == pytest.approx(0.1 * saved_calls)
    assert [cut.session_id for cut in replay.examples] == [name] * min(saved_calls, 1)


def test_what_if_says_what_it_cannot_know(told):
    unpriced = use.what_if(told, only("unmetered"), "steps", 1)
    assert (unpriced.saved_calls, unpriced.saved_usd, unpriced.unpriced_calls) == (1, None, 1)
    unmeasured = use.what_if(told, only("unmetered"), "cost_usd", 0.01)
    assert (unmeasured.healthy, unmeasured.unknown) == (0, 1)
    assert use.what_if(told, only("loops"), "steps", 50).stopped_sooner == 1
    assert use.what_if(told, only("loops"), "steps", 2).others_cut_off == 1


@pytest.mark.parametrize(
    ("agent", "budget", "limit"),
    [
        ("support", "steps", 10),
        ("support", "seconds", 90),
        ("support", "tokens_per_turn", 6000),
        ("contract-reviewer", "cost_usd", 0.35),
    ],
)
def test_what_if_at_the_real_limit_cuts_off_just_the_overruns(demo_store, agent, budget, limit):
    selection = Selection(agent=(agent,))
    summary, replay = use.summaries(demo_store, selection)[budget], use.what_if(demo_store, selection, budget, limit)
    assert summary.lowest_limit == limit
    assert replay.healthy_cut_off + replay.others_cut_off == summary.overrun
