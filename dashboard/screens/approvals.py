"""Approvals: violations first, then the audit trail, waits, roles and unclassified tools."""

from tracemelon.dashboard.audit.permissions import show_role_matrix, show_unclassified
from tracemelon.dashboard.audit.trail import show_trail
from tracemelon.dashboard.audit.violations import show_violations
from tracemelon.dashboard.audit.waits import show_waits
from tracemelon.dashboard.ui.address import current_selection, page_url
from tracemelon.dashboard.ui.blocks import Tile, show_empty, show_no_sessions, show_tiles
from tracemelon.dashboard.ui.choices import choice
from tracemelon.dashboard.ui.data import ask
from tracemelon.dashboard.ui.formats import UNKNOWN, duration, number, percent
from tracemelon.dashboard.ui.markup import with_code
from tracemelon.queries.audit.approvals.permissions import unclassified_tools
from tracemelon.queries.audit.approvals.trail import Totals, totals
from tracemelon.queries.audit.approvals.violations import Overview, overview

_VIEWS = {
    "violations": "Violations",
    "trail": "Audit trail",
    "waits": "Waits and rejections",
    "roles": "Roles",
    "unclassified": "Unclassified tools",
}


def show() -> None:
    selection = current_selection().shared()
    found = ask(overview, selection)
    if not found.sessions:
        show_no_sessions()
        return
    grouped, unclassified = ask(totals, selection), ask(unclassified_tools, selection)
    [in_all] = (row for row in grouped if row.by == "all")
    _show_headlines(found, in_all, len(unclassified))
    match choice("view", "View", _VIEWS):
        case "violations":
            show_violations(selection, found)
        case "trail" | "waits" if not in_all.decided + in_all.pending + in_all.unasked:
            advice = "Record `agent.approval.decision` for each one, and give the risky tools a `risk_class`."
            show_empty("No request for approval was seen", with_code(advice), ("Edit the policy", page_url("policy")))
        case "trail":
            show_trail(selection)
        case "waits":
            show_waits(grouped)
        case "roles":
            show_role_matrix(selection)
        case "unclassified":
            show_unclassified(unclassified)


def _show_headlines(found: Overview, in_all: Totals, unclassified: int) -> None:
    def url(view: str, show: str | None = None) -> str:
        return page_url("approvals", view=view, show=show)

    notes = [f"{found.muted:,} muted"] * bool(found.muted) + ["not all could be checked"] * bool(found.unchecked)
    is_unknown = not found.violations and found.unchecked == found.sessions
    rejected = f"{in_all.rejected:,} of {in_all.decided:,} decided"
    longest = "" if in_all.longest_wait_seconds is None else f"longest {duration(in_all.longest_wait_seconds)}"
    show_tiles(
        Tile("Violations", UNKNOWN if is_unknown else number(found.violations), "; ".join(notes), url("violations")),
        Tile(
            "Pending",
            number(in_all.pending),
            "waiting for a decision",
            url("trail", "pending") if in_all.pending else None,
        ),
        Tile(
            "Rejected",
            percent(in_all.rejected, in_all.decided),
            rejected,
            url("trail", "rejected") if in_all.rejected else None,
        ),
        Tile("Median wait", duration(in_all.median_wait_seconds), longest, url("waits")),
        Tile("Unclassified tools", number(unclassified), "never assumed safe", url("unclassified")),
    )
