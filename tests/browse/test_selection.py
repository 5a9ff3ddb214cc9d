from datetime import datetime

import pytest

from tracemelon.queries.browse.order import Order
from tracemelon.queries.browse.sessions import session_page
from tracemelon.queries.database import sql_file
from tracemelon.queries.selection import Selection


def having(table, condition):
    return f"session_id IN (SELECT session_id FROM {table} WHERE {condition})"


CASES = [
    ({"since": datetime(2026, 12, 14)}, "start_time >= '2026-12-14'"),
    ({"until": datetime(2026, 11, 2)}, "start_time < '2026-11-02'"),
    ({"service": ("it-triage", "hr-helpdesk")}, "service IN ('it-triage', 'hr-helpdesk')"),
    ({"agent": "support", "verdict": "erroring"}, "agent = 'support' AND verdict = 'erroring'"),
    ({"tool": "get_device"}, having("tool_calls", "tool = 'get_device'")),
    ({"spans": "red"}, "red_spans > 0"),
    ({"stop_reason": "budget"}, "stop_reason = 'budget'"),
    ({"version": "2.4.0"}, "service_version = '2.4.0'"),
    ({"lacks": "results"}, "'results' IN lacks"),
    ({"unchecked": "unsafe_retry"}, "'idempotency' IN lacks OR 'error_types' IN lacks"),
    ({"rule": "tool_loop"}, having("findings", "rule = 'tool_loop' AND NOT muted")),
    ({"family": "approvals"}, having("findings", "family = 'approvals' AND NOT muted")),
    ({"answers_from": "list_payslips"}, having("findings", "family = 'answers' AND tool = 'list_payslips'")),
    ({"problem": "partial_result"}, having("problems", "kind = 'partial_result'")),
    ({"review": "none"}, "true"),
    ({"calls": "hidden"}, "hidden_calls > 0"),
    ({"calls": "failed"}, "failed_calls > 0"),
    ({"outcome": "unverified"}, "unverified_calls > 0"),
    (
        {"tool": "fetch_shifts", "failure_kind": "timeout"},
        having("tool_calls", "tool = 'fetch_shifts' AND failure_kind = 'timeout'"),
    ),
    ({"budget": "steps", "state": "exhausted"}, having("budgets", "budget = 'steps' AND state = 'exhausted'")),
    ({"decision": "rejected"}, having("approvals", "decision = 'rejected'")),
]


def selected_ids(store, **filters):
    return sorted(row.session_id for row in session_page(store, Selection().but(**filters), Order(), 0, 10_000))


@pytest.mark.parametrize(("filters", "condition"), CASES, ids=["+".join(filters) for filters, _ in CASES])
def test_selects_what_plain_sql_does(demo_store, filters, condition):
    expected = demo_store.query(f"SELECT session_id FROM sessions WHERE {condition}")["session_id"].to_pylist()
    assert expected
    assert selected_ids(demo_store, **filters) == sorted(expected)


@pytest.mark.parametrize("name", [name for name in Selection.__struct_fields__ if name not in ("since", "until")])
def test_an_unknown_value_selects_nothing(demo_store, name):
    assert selected_ids(demo_store, **{name: "it's $not -- there"}) == []


def test_every_field_has_a_condition():
    assert [name for name in Selection.__struct_fields__ if f"${name}" not in sql_file("selection")] == []


def test_dropping_the_drill_downs_keeps_the_shared_filters():
    assert Selection().but(tool="search", rule="tool_loop").shared() == Selection(tool=("search",))
