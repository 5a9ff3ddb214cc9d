"""The approval rules' findings, each with its evidence."""

import streamlit as st

from tracemelon.dashboard.audit.pieces import lacks_note, muted_note
from tracemelon.dashboard.ui.address import changed_url, page_url, session_url
from tracemelon.dashboard.ui.blocks import show_empty, show_note, show_section
from tracemelon.dashboard.ui.data import ask
from tracemelon.dashboard.ui.formats import counted, moment, number, shortened
from tracemelon.dashboard.ui.labels import rule_named
from tracemelon.dashboard.ui.markup import code, element, link, muted, rule_badge, sentences, stacked
from tracemelon.dashboard.ui.tables import Column, current_offset, show_pager, show_table
from tracemelon.queries.audit.approvals.violations import Compared, Overview, Violation, compare_arguments, violations
from tracemelon.queries.audit.findings import RuleCount
from tracemelon.queries.selection import Selection

_PAGE_SIZE = 10


def show_violations(selection: Selection, overview: Overview) -> None:
    unchecked = f"Not fully checked: {overview.unchecked:,} of {counted(overview.sessions, 'session')}."
    show_note(muted_note(overview.muted), unchecked if overview.unchecked else None, lacks_note(overview.lacks))
    if not overview.counts:
        _show_none(overview)
        return
    chosen = next((count for count in overview.counts if count.rule == st.query_params.get("kind")), None)
    columns: list[Column[RuleCount]] = [
        Column("Violation", lambda row: rule_badge(row.rule)),
        Column("Found", lambda row: number(row.findings), "number"),
        Column("What to do", lambda row: rule_named(row.rule).advice),
    ]
    kinds = [chosen] if chosen else overview.counts
    show_table(kinds, columns, lambda row: changed_url(kind=row.rule))
    if chosen:
        everything = link("Show every kind", changed_url(kind=None))
        show_note(rule_named(chosen.rule).why, everything)

    total = chosen.findings if chosen else overview.violations
    page = ask(violations, selection, chosen.rule if chosen else None, _PAGE_SIZE, current_offset(total, _PAGE_SIZE))
    evidence: list[Column[Violation]] = [
        Column("Violation", lambda row: stacked(rule_badge(row.rule), moment(row.start_time))),
        Column("Evidence", _evidence, "wide"),
        Column("User and agent", lambda row: stacked(row.user_id or "Not recorded", row.agent)),
        Column("Session", lambda row: shortened(row.session_id, 28), "optional"),
    ]
    show_section("Evidence", "The severe first, then the newest. A row opens its session at the call.")
    show_table(page, evidence, lambda row: session_url(row.session_id, row.span_id))
    show_pager(total, _PAGE_SIZE)


def _show_none(overview: Overview) -> None:
    if overview.unchecked:
        advice = "That is no clean bill: the rules could not check everything. The checklist says what to record."
        show_empty("No violation was seen", advice, ("Open the checklist", page_url("checklist")))
    else:
        show_empty("No violations", f"Every approval rule checked {counted(overview.sessions, 'session')}.")


def _evidence(row: Violation) -> str:
    if row.rule != "approval_mismatch" or row.arguments is None or row.ran_arguments is None:
        return row.message
    head = element("tr", *(element("th", title, scope="col") for title in ("Argument", "Approved", "Ran with")))
    body = map(_compared, compare_arguments(row.arguments, row.ran_arguments))
    opening = sentences(row.tool, f"was approved by {row.approver or 'an unknown approver'}, and ran differently.")
    return element("div", opening) + element("table", head, *body)


def _compared(argument: Compared) -> str:
    def value(text: str | None) -> str:
        shown = muted("absent") if text is None else code(text)
        return element("td", shown if argument.approved == argument.ran else element("mark", shown))

    return element("tr", element("td", argument.name), value(argument.approved), value(argument.ran))
