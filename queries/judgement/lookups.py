"""The tables that Python hands to the SQL: the policy, the rules' headers, and what is known of each tool and model."""

from collections.abc import Sequence
from functools import partial

import msgspec
from duckdb import DuckDBPyConnection

from tracemelon.queries.catalog import load_rules
from tracemelon.queries.columns import json_structure
from tracemelon.queries.database import quoted
from tracemelon.queries.judgement.prices import Rate, rates
from tracemelon.queries.normal_form.names import HANDOFF_TARGET, HANDOFF_TOOL
from tracemelon.queries.policy.model import GATED_CLASSES, Mute, Policy
from tracemelon.queries.prose import actions_of_tool


class _PolicyRow(msgspec.Struct):
    steps: float | None
    seconds: float | None
    tokens_per_turn: float | None
    cost_usd: float | None
    names_roles: bool
    names_drafts: bool
    gated_classes: list[str]


class _RuleRow(msgspec.Struct):
    rule: str
    family: str
    title: str
    severity: str
    fails_the_run: bool


class _ToolRow(msgspec.Struct):
    tool: str
    risk_class: str | None
    roles: list[str] | None
    requires_approval: bool | None
    idempotent: bool | None
    reversible: bool | None
    draft_tool: str | None
    empty_result: str | None
    is_handoff: bool
    handoff_target: str | None
    actions: list[str]


def load_table(
    connection: DuckDBPyConnection, name: str, row_type: type[msgspec.Struct], rows: Sequence[msgspec.Struct]
) -> None:
    columns = f"unnest(from_json(?, {quoted(f'[{json_structure(row_type)}]')}), max_depth := 2)"
    connection.execute(f"CREATE TABLE {name} AS SELECT {columns}", [msgspec.json.encode(rows).decode()])


def load_lookups(connection: DuckDBPyConnection, policy: Policy) -> None:
    load = partial(load_table, connection)
    tools = connection.execute("FROM _wanted_tools").fetchall()
    priced = connection.execute("FROM _wanted_rates").fetchall()
    load("_policy", _PolicyRow, [_policy_row(policy)])
    load("_mutes", Mute, policy.mute)
    load("_rules", _RuleRow, [_RuleRow(r.name, r.family, r.title, r.severity, r.fails_the_run) for r in load_rules()])
    load("_tool_policy", _ToolRow, [_tool_row(policy, tool) for (tool,) in tools])
    load("_rates", Rate, [rate for model, provider, hour in priced for rate in rates(policy, model, provider, hour)])


def _policy_row(policy: Policy) -> _PolicyRow:
    return _PolicyRow(
        **msgspec.structs.asdict(policy.budgets),
        names_roles=policy.names_roles,
        names_drafts=any(tool.draft_tool for tool in policy.tools.values()),
        gated_classes=list(GATED_CLASSES),
    )


def _tool_row(policy: Policy, tool: str) -> _ToolRow:
    entry, is_handoff = policy.tool(tool), bool(HANDOFF_TOOL.search(tool))
    return _ToolRow(
        tool=tool,
        risk_class=entry.risk_class,
        roles=None if entry.roles is None else list(entry.roles),
        requires_approval=entry.requires_approval,
        idempotent=entry.idempotent,
        reversible=entry.reversible,
        draft_tool=entry.draft_tool,
        empty_result=entry.empty_result,
        is_handoff=is_handoff,
        handoff_target=target[1] if (target := HANDOFF_TARGET.match(tool)) else None,
        actions=[] if is_handoff else actions_of_tool(tool),
    )
