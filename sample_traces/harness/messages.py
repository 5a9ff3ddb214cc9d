"""What a harness and a model say to each other, in the shape of OpenTelemetry's GenAI conventions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import msgspec

Message = dict[str, Any]
Arguments = dict[str, Any]


@dataclass(frozen=True)
class Call:
    id: str
    tool: str
    arguments: Arguments


@dataclass(frozen=True)
class Reply:
    text: str = ""
    calls: Sequence[Call] = ()
    finish_reason: str = "stop"
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = None

    def as_message(self) -> Message:
        if not self.calls:
            return text_message("assistant", self.text)
        parts = [{"type": "tool_call", "id": c.id, "name": c.tool, "arguments": c.arguments} for c in self.calls]
        return {"role": "assistant", "parts": parts}


class Model(Protocol):
    provider: str
    name: str

    def reply(self, messages: Sequence[Message]) -> Reply:
        """Raises ConnectionError when the provider is unavailable."""


def text_message(role: str, text: str) -> Message:
    return {"role": role, "parts": [{"type": "text", "content": text}]}


def result_message(call: Call, result: object) -> Message:
    return {"role": "tool", "parts": [{"type": "tool_call_response", "id": call.id, "response": result}]}


def as_text(value: object) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def estimate_tokens(value: object) -> int:
    return len(msgspec.json.encode(value)) // 4
