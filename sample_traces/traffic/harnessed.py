"""Runs a script on the sample harness, with the tools that the demo's policy describes."""

import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from tracemelon.queries.policy.model import Policy
from tracemelon.sample_traces import POLICY
from tracemelon.sample_traces.harness.budgets import Budgets
from tracemelon.sample_traces.harness.contract import Tool, ToolResult
from tracemelon.sample_traces.harness.gate import Gate
from tracemelon.sample_traces.harness.loop import Harness
from tracemelon.sample_traces.harness.messages import Arguments
from tracemelon.sample_traces.stage import Stage
from tracemelon.sample_traces.traffic.defects import MaxTurnsExceeded

Defect = type[Harness] | type[Gate] | None

_POLICY = msgspec.convert(tomllib.loads(POLICY.read_text(encoding="utf-8")), Policy)


@dataclass(frozen=True)
class HarnessedAgent:
    name: str
    instructions: str
    budgets: Budgets
    parameters: Mapping[str, tuple[str, ...]]  # by tool

    def play(self, stage: Stage, user_id: str, role: str, defect: Defect) -> None:
        gate_type = defect if defect and issubclass(defect, Gate) else Gate
        harness_type = defect if defect and issubclass(defect, Harness) else Harness
        tools = {name: _tool(stage, name, parameters) for name, parameters in self.parameters.items()}
        gate = gate_type(tools, user_id, role, stage.reviewer, stage.recorder)
        with suppress(MaxTurnsExceeded):
            stage.play(harness_type(self.name, self.instructions, stage, gate, self.budgets).run)


def _tool(stage: Stage, name: str, parameters: tuple[str, ...]) -> Tool:
    def run(_: Arguments) -> ToolResult:
        result = stage.backend(name)
        return result if isinstance(result, ToolResult) else ToolResult("ok", result)

    entry = _POLICY.tools[name]
    return Tool(
        run, parameters, entry.risk_class, entry.idempotent is not False, entry.roles or ("*",), entry.draft_tool
    )
