"""The result contract: a tool says how it went, beside its data."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from tracemelon.queries.policy.model import RiskClass
from tracemelon.sample_traces.harness.messages import Arguments

Status = Literal["ok", "degraded", "error", "denied", "timeout", "schema_invalid", "rejected", "pending"]


@dataclass(frozen=True)
class ToolResult:
    status: Status
    data: Any = None
    error_type: str | None = None
    message: str | None = None

    @property
    def failed(self) -> bool:
        return self.status in ("error", "denied", "timeout", "schema_invalid")

    def for_model(self) -> dict[str, Any]:
        """The model sees the status too, so that it cannot take a failure for an empty answer."""
        fields = {"status": self.status, "data": self.data, "error_type": self.error_type, "message": self.message}
        return {key: value for key, value in fields.items() if value is not None}


@dataclass(frozen=True)
class Tool:
    run: Callable[[Arguments], ToolResult]
    parameters: tuple[str, ...]
    risk_class: RiskClass | None
    idempotent: bool = True
    roles: tuple[str, ...] = ("*",)
    draft_tool: str | None = None  # this tool commits a `draft_id` that the named tool returned
