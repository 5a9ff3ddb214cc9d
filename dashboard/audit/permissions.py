"""The matrix of roles and tools, and the tools with no risk class."""

from collections.abc import Sequence
from functools import partial

from tracemelon.dashboard.audit.pieces import BAD, GOOD, UNSURE
from tracemelon.dashboard.server.current import current_store
from tracemelon.dashboard.ui.address import page_url, sessions_url
from tracemelon.dashboard.ui.blocks import show_empty, show_note, show_section
from tracemelon.dashboard.ui.data import ask
from tracemelon.dashboard.ui.formats import moment, number, words
from tracemelon.dashboard.ui.markup import badge, link, muted, with_code
from tracemelon.dashboard.ui.tables import PAGE_SIZE, Column, current_offset, show_pager, show_table
from tracemelon.queries.audit.approvals.permissions import Cell, Unclassified, role_matrix
from tracemelon.queries.policy.draft import suggested_risk_class
from tracemelon.queries.selection import Selection

ToolRow = tuple[str, list[Cell]]


def show_role_matrix(selection: Selection) -> None:
    matrix = ask(role_matrix, selection, current_store().policy_source())
    if not matrix.policy_names_roles:
        advice = with_code("Name each tool's `roles` in the policy, and record `user.roles` on the agent's span.")
        show_empty("Roles cannot be checked", advice, ("Edit the policy", page_url("policy")))
        return
    if not matrix.rows:
        show_empty("No tool ran in these sessions", "Widen the filters, or record a span per tool call.")
        return
    show_section(
        "What was allowed, and what ran", "Calls that took effect. One that the harness denied is not counted."
    )
    columns: list[Column[ToolRow]] = [Column("Tool", lambda row: row[0])]
    for place, roles in enumerate(matrix.columns):
        columns.append(Column(" + ".join(roles) or "Role not recorded", partial(_cell, place)))
    offset = current_offset(len(matrix.rows))
    show_table(list(matrix.rows.items())[offset : offset + PAGE_SIZE], columns, lambda row: sessions_url(tool=row[0]))
    show_note("A dot: not allowed, and never ran.")
    show_pager(len(matrix.rows))


def show_unclassified(tools: Sequence[Unclassified]) -> None:
    if not tools:
        show_empty("No tool ran without a risk class", "One that does is listed here, and never assumed safe.")
        return
    show_section(
        "Tools with no risk class", "Nothing says whether these need approval, so their calls are not checked."
    )
    columns: list[Column[Unclassified]] = [
        Column("Tool", lambda tool: tool.tool),
        Column("Calls", lambda tool: number(tool.calls), "number"),
        Column("Last call (UTC)", lambda tool: moment(tool.last_time), "nowrap"),
        Column("Its name suggests", lambda tool: words(suggested_risk_class(tool.tool) or "no class")),
    ]
    offset = current_offset(len(tools))
    show_table(tools[offset : offset + PAGE_SIZE], columns, lambda tool: sessions_url(tool=tool.tool))
    show_pager(len(tools))
    show_note(link("Give them a class in the policy", page_url("policy")))


def _cell(place: int, row: ToolRow) -> str:
    tool, cell = row[0], row[1][place]
    if not cell.calls:
        return muted({True: "allowed, unused", False: "·", None: "unknown"}[cell.allowed])
    if cell.allowed is False:
        url = page_url("approvals", tool=tool, kind="permission_violation")
        return link(badge(f"{cell.calls:,} not allowed", BAD), url)
    return badge(f"{cell.calls:,} ran", GOOD) if cell.allowed else badge(f"{cell.calls:,} unchecked", UNSURE)
