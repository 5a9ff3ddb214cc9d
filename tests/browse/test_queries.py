from collections import Counter
from datetime import datetime

import pytest

from tracemelon.queries.browse import gaps, overview
from tracemelon.queries.browse.order import Order
from tracemelon.queries.browse.sessions import session_page
from tracemelon.queries.browse.traces import TraceFilter, count_traces, trace_page
from tracemelon.queries.selection import Selection

EVERYTHING = Selection()
EXPERIMENT = Selection(service=("detection-gap-experiment",))


@pytest.fixture
def plain(demo_store):
    return lambda sql: [tuple(row.values()) for row in demo_store.query(sql).to_pylist()]


def test_totals_and_timeline_agree_with_the_sessions(demo_store, plain):
    totals = overview.totals(demo_store, EVERYTHING)
    assert totals.by_verdict == dict(plain("SELECT verdict, count(*) FROM sessions GROUP BY ALL"))
    assert [(totals.green,)] == plain(
        "SELECT count(DISTINCT session_id) - count(DISTINCT if(is_red, session_id, NULL)) FROM spans"
    )
    drawn = [(row.start_time, row.verdict, row.sessions) for row in overview.timeline(demo_store, EVERYTHING, "day")]
    assert drawn == plain(
        "SELECT start_time::DATE::TIMESTAMP, verdict, count(*) FROM sessions GROUP BY ALL ORDER BY ALL"
    )


def test_the_timeline_gets_finer_as_the_range_narrows(demo_store):
    assert overview.totals(demo_store, EVERYTHING).step == "day"
    assert overview.totals(demo_store, Selection(since=datetime(2026, 12, 21))).step == "hour"


def test_stale_numbers_with_no_sign_of_failure_lead_the_wrong_answers(demo_store):
    answers = overview.wrong_answers(demo_store, EVERYTHING, 4)
    assert [wrong.answer for wrong in answers[:2]] == ["You have 12 days of leave left.", "남은 연차는 12일입니다."]
    assert len({wrong.rule_title for wrong in answers}) == 3


def test_answers_that_went_wrong_in_the_same_way_are_shown_once(demo_store):
    messages = [wrong.message for wrong in overview.wrong_answers(demo_store, EVERYTHING, 1000)]
    found = demo_store.query("SELECT message FROM findings WHERE family = 'answers'")[0].to_pylist()
    assert sorted(messages) == sorted(set(found))
    assert len(messages) < len(found)


@pytest.mark.parametrize(
    ("order", "sql"),
    [
        (Order(), "start_time DESC"),
        (Order("time", descending=False), "start_time"),
        (Order("cost"), "cost_usd DESC NULLS LAST"),
        (Order("tokens", descending=False), "input_tokens + output_tokens NULLS LAST"),
        (Order("duration"), "active_seconds DESC"),
        (Order("calls"), "tool_calls DESC"),
        (Order("verdict"), "verdict <> 'erroring'"),
    ],
)
def test_sessions_are_sorted_before_they_are_paged(demo_store, plain, order, sql):
    expected = plain(f"SELECT session_id FROM sessions ORDER BY {sql}, start_time DESC, session_id LIMIT 25 OFFSET 50")
    assert [(row.session_id,) for row in session_page(demo_store, EVERYTHING, order, 50, 25)] == expected


def test_traces_are_filtered_sorted_and_counted(demo_store, plain):
    wanted = TraceFilter(Selection(service=("customer-support",), verdict=("erroring",)), kind="red", text="INVOKE")
    expected = plain("""
        SELECT trace_id FROM traces JOIN sessions USING (session_id)
        WHERE traces.service = 'customer-support' AND verdict = 'erroring' AND traces.red_spans > 0
        ORDER BY duration_ms DESC, trace_id
    """)
    assert count_traces(demo_store, wanted) == len(expected) > 10
    assert [(row.trace_id,) for row in trace_page(demo_store, wanted, Order("duration"), 5, 5)] == expected[5:10]


def test_the_experiment_replays_to_its_published_figures(demo_store):
    replayed = gaps.strategies(demo_store, EXPERIMENT)
    assert replayed.pop("tracemelon").detected == 113
    assert {name: (row.detected, row.false_alarms, row.all_green_sessions) for name, row in replayed.items()} == {
        "exceptions": (23, 0, 108),
        "http_status": (44, 0, 89),
        "contract": (156, 0, 0),
        "empty_result": (132, 32, 11),
    }
    kinds = gaps.failure_kinds(demo_store, EXPERIMENT)
    assert [(row.failure_kind, row.failures, row.flagged["http_status"]) for row in kinds] == [
        ("timeout", 23, 23),
        ("http_error", 21, 21),
        ("body_error", 45, 0),
        ("empty_result", 43, 0),
        ("partial_result", 24, 0),
    ]


def test_failures_by_kind_add_up_to_the_strategies(demo_store):
    flagged = sum((Counter(row.flagged) for row in gaps.failure_kinds(demo_store, EVERYTHING)), Counter())
    assert flagged == {name: row.detected for name, row in gaps.strategies(demo_store, EVERYTHING).items()}


def test_lookups_without_a_contract_are_to_be_fixed_first(demo_store, plain):
    tools = gaps.tools_in_fixing_order(demo_store, EVERYTHING)
    assert tools[0].tool == "get_leave_balance"
    ranks = [(not row.needs_contract, not row.is_lookup) for row in tools]
    assert ranks == sorted(ranks)
    assert sorted((row.tool, row.calls, row.hidden, row.with_contract) for row in tools) == plain("""
        SELECT tool, count(*), count(*) FILTER (hidden), count(contract_status)
        FROM tool_calls WHERE outcome <> 'not_run' GROUP BY ALL ORDER BY ALL
    """)


def test_a_tool_filter_leaves_out_the_other_calls_of_its_sessions(demo_store):
    selection = Selection(tool=("get_leave_balance",))
    assert [row.tool for row in gaps.tools_in_fixing_order(demo_store, selection)] == ["get_leave_balance"]
    commonest = gaps.failure_messages(demo_store, selection, 0, 1)[0]
    assert (commonest.first_version, commonest.hidden) == ("2.4.0", commonest.failures)
