import csv
import io
import json

import pytest

from support.audit_stories import HOSTILE, POLICY, only
from tracemelon.queries.audit.approvals import trail
from tracemelon.queries.audit.approvals.permissions import Cell, role_matrix, unclassified_tools
from tracemelon.queries.audit.approvals.trail import TrailFilter
from tracemelon.queries.audit.approvals.violations import Compared, compare_arguments, overview, violations
from tracemelon.queries.selection import Selection

ALL = Selection()


def test_totals_match_the_approvals_table(demo_store):
    stored = demo_store.query("SELECT tool, decision, count(*) AS n FROM approvals GROUP BY ALL").to_pylist()
    by_tool = {row.name: row for row in trail.totals(demo_store, ALL) if row.by == "tool"}
    assert len(stored) > 5
    for row in stored:
        assert getattr(by_tool[row["tool"]], row["decision"].replace("none", "unasked")) == row["n"]


def test_the_pages_of_violations_hold_each_finding_once(demo_store):
    stored = demo_store.query("SELECT session_id, span_id, rule FROM findings WHERE family = 'approvals'").to_pylist()
    paged = [row for offset in range(0, len(stored), 10) for row in violations(demo_store, ALL, None, 10, offset)]
    assert sorted((row.session_id, row.span_id, row.rule) for row in paged) == sorted(tuple(r.values()) for r in stored)
    assert overview(demo_store, ALL).violations == len(stored) > 20


def test_unchecked_sessions_match_the_unchecked_view(demo_store):
    sql = "SELECT count(DISTINCT session_id) FROM unchecked JOIN rules ON name = rule WHERE family = 'approvals'"
    assert overview(demo_store, ALL).unchecked == demo_store.query(sql)[0][0].as_py() > 0


def test_waits_leave_out_the_decisions_of_a_policy(told):
    selection = only("refund_approved", "refund_rejected", "refund_by_rule", "refund_pending", "refund_unasked")
    [in_all] = [row for row in trail.totals(told, selection) if row.by == "all"]
    assert (in_all.approved, in_all.rejected, in_all.pending, in_all.unasked) == (2, 1, 1, 1)
    assert (in_all.median_wait_seconds, in_all.longest_wait_seconds) == pytest.approx((40, 60))


def test_a_muted_violation_is_left_out_and_counted(told):
    found = overview(told, only("refund_muted"))
    assert (found.violations, found.muted, violations(told, only("refund_muted"), None, 10)) == (0, 1, [])


def test_a_mismatch_has_both_sets_of_arguments(told):
    [row] = violations(told, ALL, "approval_mismatch", 10)
    assert compare_arguments(row.arguments, row.ran_arguments) == [
        Compared("amount", "10", "99"),
        Compared("order", '"A-1"', '"A-1"'),
        Compared("express", None, "true"),
    ]


@pytest.mark.parametrize("approved", ['{"text":"cut sho', "[1]", "plain", '{"a":' * 2000])
def test_arguments_that_are_no_object_are_compared_whole(approved):
    assert compare_arguments(approved, '{"a":1}') == [Compared("All", approved, '{"a":1}')]


@pytest.mark.parametrize(
    ("only_these", "sessions"),
    [
        (TrailFilter(of_decision="pending"), ["refund_pending"]),
        (TrailFilter(approver="lead-2"), ["refund_rejected"]),
        (TrailFilter(only_violations=True), ["refund_changed", "refund_unasked"]),
        (TrailFilter(text="EXPRESS"), ["refund_changed"]),
        (TrailFilter(of_decision="none", text="환불"), ["refund_unasked"]),
        (TrailFilter(text="%' OR ''='"), []),
    ],
)
def test_the_trail_and_both_exports_obey_the_filter(told, only_these, sessions):
    exported = csv.DictReader(io.StringIO(trail.trail_as_csv(told, ALL, only_these).decode("utf-8-sig")))
    assert sorted(entry.session_id for entry in trail.entries(told, ALL, only_these, 10)) == sessions
    assert sorted(row["session_id"] for row in exported) == sessions
    assert sorted(row["session_id"] for row in json.loads(trail.trail_as_json(told, ALL, only_these))) == sessions
    assert trail.count_entries(told, ALL, only_these) == len(sessions)


def test_the_tool_filter_narrows_the_trail_to_that_tool(demo_store):
    found = trail.entries(demo_store, Selection(tool=("draft_email",)), TrailFilter(), 10)
    assert found == []  # its sessions hold approvals, all of them for send_draft


def test_the_csv_holds_no_formula_and_the_json_holds_the_text_as_it_was(told):
    selection = only("refund_rejected")
    [row] = csv.DictReader(io.StringIO(trail.trail_as_csv(told, selection, TrailFilter()).decode("utf-8-sig")))
    [entry] = json.loads(trail.trail_as_json(told, selection, TrailFilter()))
    assert (row["reason"], entry["reason"]) == ("'" + HOSTILE, HOSTILE)
    assert (entry["approver"], entry["ran_arguments"], entry["violations"]) == ("lead-2", None, [])
    assert entry["asked_time"].endswith("Z")


def test_the_matrix_sets_what_ran_against_what_is_allowed(told):
    matrix = role_matrix(told, only("refund_approved", "refund_changed", "refund_unasked", "refund_muted"), POLICY)
    assert matrix.columns == [("admin",), ("admin", "guest"), ("clerk",), ("guest",)]
    assert matrix.rows == {
        "refund": [Cell(True, 0), Cell(True, 0), Cell(True, 2), Cell(False, 1)],
        "refund_small": [Cell(True, 0), Cell(True, 1), Cell(True, 0), Cell(False, 0)],
    }


def test_lists_the_tools_without_a_class_but_no_hand_off(told, demo_store):
    assert {tool.tool for tool in unclassified_tools(demo_store, ALL)} == {"get_device", "open_ticket"}
    assert unclassified_tools(told, only("hands_off", "steady")) == []
