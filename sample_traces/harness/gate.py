"""Decides whether a call may run: the tool, its arguments, the user's role, its draft and its approval."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Literal

from tracemelon.queries.policy.model import GATED_CLASSES
from tracemelon.sample_traces.harness.contract import Tool, ToolResult
from tracemelon.sample_traces.harness.messages import Arguments, Call
from tracemelon.sample_traces.harness.recorder import Recorder, known


@dataclass(frozen=True)
class Approval:
    decision: Literal["approved", "rejected", "pending"]
    approver: str | None = None
    approver_type: Literal["human", "policy", "model"] | None = None
    reason: str | None = None
    valid_seconds: int | None = None


@dataclass(frozen=True)
class Decided:
    tool: str
    arguments: Arguments
    decision: str


@dataclass
class Gate:
    """One per conversation. Its memory lies outside the model's context, where no compaction can lose it."""

    tools: Mapping[str, Tool]
    user_id: str
    role: str
    reviewer: Callable[[Call], Approval]
    recorder: Recorder
    decisions: list[Decided] = field(default_factory=list)
    drafts: list[tuple[str, str]] = field(default_factory=list)
    waited_seconds: float = 0

    def refusal(self, call: Call) -> ToolResult | None:
        """Why the call may not even be put to a reviewer."""
        tool = self.tools.get(call.tool)
        if tool is None:
            return ToolResult("schema_invalid", None, "schema_invalid", f"Unknown tool {call.tool}")
        if set(call.arguments) != set(tool.parameters):
            return ToolResult("schema_invalid", None, "schema_invalid", f"Expected {', '.join(tool.parameters)}")
        if not self.role_allows(tool):
            return ToolResult("denied", None, "permission_denied", f"The role {self.role} may not use {call.tool}")
        if not self.has_draft(call, tool):
            return ToolResult("denied", None, "draft_missing", f"Call {tool.draft_tool} first")
        return None

    def role_allows(self, tool: Tool) -> bool:
        return "*" in tool.roles or self.role in tool.roles

    def has_draft(self, call: Call, tool: Tool) -> bool:
        return tool.draft_tool is None or (tool.draft_tool, call.arguments["draft_id"]) in self.drafts

    def note_draft(self, call: Call, result: ToolResult) -> None:
        if result.status == "ok" and isinstance(result.data, dict) and "draft_id" in result.data:
            self.drafts.append((call.tool, result.data["draft_id"]))

    def decision(self, call: Call) -> str:
        """An approval covers one call, and a rejection stands. A tool with no class is not taken to be safe."""
        if self.tools[call.tool].risk_class not in (*GATED_CLASSES, None):
            return "approved"
        if Decided(call.tool, call.arguments, "rejected") in self.decisions:
            return "rejected"
        asked_ns = self.recorder.clock.time_ns()
        with self.recorder.approval_span(call) as span:
            approval = self.review(call)
            span.set_attributes(known({f"agent.approval.{key}": value for key, value in asdict(approval).items()}))
        self.waited_seconds += (self.recorder.clock.time_ns() - asked_ns) / 1e9
        self.decisions.append(Decided(call.tool, call.arguments, approval.decision))
        return approval.decision

    def review(self, call: Call) -> Approval:
        approval = self.reviewer(call)
        if approval.approver_type == "model":
            return Approval("rejected", "harness", "policy", "A model may not decide on a call")
        return approval
