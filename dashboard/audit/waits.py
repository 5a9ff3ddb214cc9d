"""Waits and rejection rates, by tool and by approver."""

from collections.abc import Callable, Sequence

from tracemelon.dashboard.ui.address import page_url
from tracemelon.dashboard.ui.blocks import show_note, show_section
from tracemelon.dashboard.ui.formats import duration, percent
from tracemelon.dashboard.ui.markup import count_link
from tracemelon.dashboard.ui.tables import Column, show_table
from tracemelon.queries.audit.approvals.trail import Totals

_MOST_ROWS = 50


def show_waits(totals: Sequence[Totals]) -> None:
    show_section("By tool", "Waits leave out the instant decisions of a policy or a model.")
    _show_totals("Tool", [row for row in totals if row.by == "tool"], lambda row: {"tool": row.name})
    if approvers := [row for row in totals if row.by == "approver"]:
        show_section("By approver", "Someone who never rejects and decides in a moment may not be reading.")
        _show_totals("Approver", approvers, lambda row: {"approver": row.name})


def _show_totals(title: str, rows: Sequence[Totals], filters: Callable[[Totals], dict[str, str | None]]) -> None:
    def url(row: Totals, decision: str | None = None) -> str:
        return page_url("approvals", view="trail", show=decision, **filters(row))

    columns: list[Column[Totals]] = [
        Column(title, lambda row: row.name or "Not recorded"),
        Column("Approved", lambda row: count_link(row.approved, url(row, "approved")), "number"),
        Column("Rejected", lambda row: count_link(row.rejected, url(row, "rejected")), "number"),
        Column("Rejection rate", lambda row: percent(row.rejected, row.decided), "number"),
        Column("Median wait", lambda row: duration(row.median_wait_seconds), "number"),
        Column("Longest wait", lambda row: duration(row.longest_wait_seconds), "number"),
    ]
    if title == "Tool":
        columns.insert(3, Column("Pending", lambda row: count_link(row.pending, url(row, "pending")), "number"))
    show_table(rows[:_MOST_ROWS], columns, url)
    if len(rows) > _MOST_ROWS:
        show_note(f"These are the {_MOST_ROWS} busiest of {len(rows):,}. The trail's export holds them all.")
