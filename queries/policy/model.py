"""What a policy can say. The field names are the keys of its TOML file."""

from fnmatch import fnmatchcase
from typing import Annotated, Any, Literal, get_args

import msgspec

UngatedClass = Literal["read_only", "read_private_data", "draft_internal", "internal_write", "draft_external"]
GatedClass = Literal["external_write", "financial", "destructive", "privileged"]
RiskClass = Literal[UngatedClass, GatedClass]
GATED_CLASSES: tuple[str, ...] = get_args(GatedClass)
RISK_CLASSES: tuple[str, ...] = get_args(RiskClass)

Limit = Annotated[float, msgspec.Meta(gt=0)]
UsdPerMillionTokens = Annotated[float, msgspec.Meta(ge=0)]


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Budgets(Section, frozen=True):
    steps: Limit | None = None
    seconds: Limit | None = None
    tokens_per_turn: Limit | None = None
    cost_usd: Limit | None = None


class ToolPolicy(Section, frozen=True):
    risk_class: RiskClass | None = None
    roles: tuple[str, ...] | None = None
    requires_approval: bool | None = None
    idempotent: bool | None = None
    reversible: bool | None = None
    draft_tool: str | None = None
    empty_result: Literal["ok", "error"] | None = None
    failure_patterns: tuple[str, ...] = ()
    never_failure_patterns: tuple[str, ...] = ()


class Price(Section, frozen=True):
    input: UsdPerMillionTokens
    output: UsdPerMillionTokens
    cached_input: UsdPerMillionTokens | None = None


class Mute(Section, frozen=True):
    """Mutes the findings that match every key given. `tool` and `agent` may hold wildcards."""

    rule: str
    tool: str | None = None
    agent: str | None = None
    reason: str | None = None


class Report(Section, frozen=True):
    time_zone: str = "UTC"


class Policy(Section, frozen=True):
    budgets: Budgets = Budgets()
    tools: dict[str, ToolPolicy] = {}  # by name or wildcard pattern
    mute: tuple[Mute, ...] = ()
    aliases: dict[str, str] = {}  # a team's own attribute name -> the documented name that it stands for
    prices: dict[str, Price] = {}  # by model name or wildcard pattern
    report: Report = Report()

    def tool(self, name: str) -> ToolPolicy:
        """Every entry that matches the name, merged key by key. The exact name wins, then the longer pattern."""
        matching = [pattern for pattern in self.tools if pattern == name or fnmatchcase(name, pattern)]
        merged: dict[str, Any] = {}
        for pattern in sorted(matching, key=lambda pattern: (pattern == name, len(pattern))):
            entry = msgspec.structs.asdict(self.tools[pattern])
            merged |= {key: value for key, value in entry.items() if value != getattr(_SILENT, key)}
        return ToolPolicy(**merged)

    @property
    def names_roles(self) -> bool:
        """Once any tool names roles, a tool that names none is denied."""
        return any(tool.roles is not None for tool in self.tools.values())


_SILENT = ToolPolicy()
