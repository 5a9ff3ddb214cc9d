"""Which roles may use which tools and which did, and the tools that have no risk class."""

from datetime import datetime

import msgspec

from tracemelon.queries.audit.over import Over
from tracemelon.queries.database import Database, sql_file
from tracemelon.queries.policy.model import Policy
from tracemelon.queries.policy.parse import parse_policy
from tracemelon.queries.selection import Selection, fetch_selected

Roles = tuple[str, ...]  # that one user holds; empty when the trace names none


class Cell(msgspec.Struct, frozen=True):
    allowed: bool | None  # None when the policy or the trace names no roles
    calls: int


class RoleMatrix(msgspec.Struct, frozen=True):
    policy_names_roles: bool
    columns: list[Roles]
    rows: dict[str, list[Cell]]  # by tool, those that ran for a role that is not allowed first


class Unclassified(msgspec.Struct, frozen=True):
    tool: str
    calls: int
    last_time: datetime | None


class _Ran(msgspec.Struct, frozen=True):
    tool: str
    roles: Roles
    calls: int
    not_allowed: int


def role_matrix(database: Database, selection: Selection, policy_source: str) -> RoleMatrix:
    policy = parse_policy(policy_source)
    ran = {(row.tool, row.roles): row for row in fetch_selected(database, "audit/approvals/roles", _Ran, selection)}
    allowed = {tool: policy.tool(tool).roles for tool, _ in ran}
    named = {(role,) for roles in allowed.values() for role in roles or () if role != "*"}
    columns = sorted(named | {roles for _, roles in ran}, key=lambda roles: (not roles, roles))

    def cell(tool: str, roles: Roles) -> Cell:
        row = ran.get((tool, roles))
        may = _may_use(policy, allowed[tool], roles)
        if row is None:
            return Cell(may, 0)
        # The stored judgement wins: it knows, for one, that a hand-off needs no role.
        return Cell(False, row.not_allowed) if row.not_allowed else Cell(may or None, row.calls)

    violated = {row.tool for row in ran.values() if row.not_allowed}
    tools = sorted(allowed, key=lambda tool: (tool not in violated, tool))
    return RoleMatrix(policy.names_roles, columns, {tool: [cell(tool, roles) for roles in columns] for tool in tools})


def unclassified_tools(database: Database, selection: Selection) -> list[Unclassified]:
    return Over(database, "tools", sql_file("audit/approvals/unclassified")).rows(Unclassified, selection)


def _may_use(policy: Policy, allowed: Roles | None, held: Roles) -> bool | None:
    if not policy.names_roles:
        return None
    if allowed is None or "*" in allowed:
        return allowed is not None
    return not set(allowed).isdisjoint(held) if held else None
