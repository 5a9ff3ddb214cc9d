"""Drafts a policy file from the tools seen. Every setting is a comment, so the draft changes nothing until edited."""

import glob
from collections.abc import Sequence

import msgspec

from tracemelon.queries.policy.model import GATED_CLASSES, RISK_CLASSES, RiskClass
from tracemelon.queries.policy.quoting import toml_string
from tracemelon.queries.prose.tool_names import actions_of_tool, is_lookup
from tracemelon.queries.prose.vocabulary import words_of_name

# The first class with one of the tool's actions is suggested, so the gated ones come first.
_CLASS_ACTIONS: dict[RiskClass, set[str]] = {
    "financial": {"refund", "pay", "order", "renew", "redeem", "return"},
    "destructive": {"delete"},
    "privileged": {"grant", "revoke", "approve", "restart", "enable", "stop", "install"},
    "external_write": {"send", "publish", "book", "cancel", "submit", "merge", "push"},
    "draft_external": {"draft"},
    "internal_write": {"create", "update", "save", "assign", "close", "commit"},
}
_RUNS_ANYTHING = {"exec", "execute", "eval", "shell", "bash", "sudo", "command", "sql", "python"}
_ACCESS = {"password", "permission", "permissions", "role", "roles", "secret", "credentials", "admin"}
_PRIVATE = {"salary", "payslip", "payslips", "payroll", "medical", "patient", "employee", "customer", "profile"}

_OPENING = f"""\
# A tracemelon policy. Every setting below is a comment, so this file changes nothing until you edit it.
# Remove the "# " before the lines that you agree with, then run: tracemelon policy apply FILE

# Limits for the runs whose traces record none.
[budgets]
# steps = 25
# seconds = 120
# tokens_per_turn = 8000
# cost_usd = 0.50

# Tools, by name or wildcard. A tool with no risk class is listed as unclassified, never assumed safe.
#   No approval needed: {", ".join(name for name in RISK_CLASSES if name not in GATED_CLASSES)}
#   Approval needed:    {", ".join(GATED_CLASSES)}
# Once any tool names roles, every tool that names none is denied; ["*"] allows everyone.
#
# [tools."example_*"]
# risk_class = "external_write"
# roles = ["admin"]
# requires_approval = true
# idempotent = false
# reversible = false
# draft_tool = "example_draft"
# empty_result = "error"
# failure_patterns = ['^Sorry, ']
# never_failure_patterns = ['0 errors']
"""

_CLOSING = """\
# Findings to mute, by rule and optionally by tool or agent.
# [[mute]]
# rule = "tool_loop"
# tool = "poll_*"
# reason = "Polling is expected."

# Your own attribute names, and the documented names that they stand for.
[aliases]
# "acme.tool.outcome" = "agent.tool.status"

# US dollars per million tokens, by model name or wildcard.
# [prices."example-model-*"]
# input = 0.15
# output = 0.60
# cached_input = 0.075

[report]
# time_zone = "Asia/Seoul"
"""


class SeenTool(msgspec.Struct, frozen=True):
    name: str
    calls: int
    empty_calls: int = 0
    risk_class: str | None = None  # as the traces record it


def draft_policy(tools: Sequence[SeenTool]) -> str:
    busiest_first = sorted(tools, key=lambda tool: (-tool.calls, tool.name))
    return "\n".join([_OPENING, *map(_entry, busiest_first), _CLOSING])


def suggested_risk_class(name: str) -> RiskClass | None:
    words, actions = set(words_of_name(name)), set(actions_of_tool(name))
    if words & _RUNS_ANYTHING or (actions and words & _ACCESS):
        return "privileged"
    if is_lookup(name):
        return "read_private_data" if words & (_PRIVATE | _ACCESS) else "read_only"
    return next((risk_class for risk_class, its_actions in _CLASS_ACTIONS.items() if actions & its_actions), None)


def _entry(tool: SeenTool) -> str:
    # The header is a comment too: a tool that the policy merely lists must not count as reviewed.
    lines = [
        f"# {tool.calls:,} {'call' if tool.calls == 1 else 'calls'}, {tool.empty_calls:,} empty.",
        f"# [tools.{toml_string(glob.escape(tool.name))}]",
    ]
    if tool.risk_class in RISK_CLASSES:
        lines.append(f'# risk_class = "{tool.risk_class}"  # recorded in the traces')
    elif suggestion := suggested_risk_class(tool.name):
        lines.append(f'# risk_class = "{suggestion}"  # a suggestion from the name: check it')
    else:
        lines.append("# Its name suggests no risk class. Choose one from the list above.")
    if tool.empty_calls:
        lines.append('# empty_result = "ok"  # if empty is a true answer; "error" if this tool always has data')
    return "\n".join(lines) + "\n"
