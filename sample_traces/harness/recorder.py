"""Writes a conversation's spans. Attribute values that are None are left out."""

import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import Any, Protocol

from opentelemetry.trace import Span, SpanKind, StatusCode, Tracer, get_current_span, use_span

from tracemelon.sample_traces.harness.contract import ToolResult
from tracemelon.sample_traces.harness.messages import Call, Message, Model, Reply, as_text

Attributes = Mapping[str, Any]


class Clock(Protocol):
    """The `time` module, or a stand-in for it."""

    def time_ns(self) -> int: ...

    def sleep(self, seconds: float, /) -> None: ...


@dataclass
class Recorder:
    tracer: Tracer
    conversation_id: str = field(default_factory=lambda: str(uuid.uuid4()))
    clock: Clock = time
    capture_content: bool = True

    @contextmanager
    def span(self, name: str, attributes: Attributes, kind: SpanKind = SpanKind.INTERNAL) -> Iterator[Span]:
        span = self.tracer.start_span(name, kind=kind, attributes=known(attributes), start_time=self.clock.time_ns())
        try:
            with use_span(span, record_exception=False, set_status_on_exception=False):
                yield span
        except Exception as error:
            self.exception(span, error)
            raise
        finally:
            span.end(self.clock.time_ns())

    def event(self, name: str, attributes: Attributes) -> None:
        get_current_span().add_event(name, attributes, self.clock.time_ns())

    def exception(self, span: Span, error: Exception) -> None:
        # Not `record_exception`: its stack trace would put local paths into the dumps.
        kind = type(error).__name__
        span.add_event("exception", {"exception.type": kind, "exception.message": str(error)}, self.clock.time_ns())
        span.set_attribute("error.type", kind)
        span.set_status(StatusCode.ERROR, f"{kind}: {error}")

    def agent_span(self, agent: str, attributes: Attributes) -> AbstractContextManager[Span]:
        identity = {
            "gen_ai.operation.name": "invoke_agent",
            "gen_ai.agent.name": agent,
            "gen_ai.conversation.id": self.conversation_id,
        }
        return self.span(f"invoke_agent {agent}", {**identity, **attributes})

    def ask(self, model: Model, messages: Sequence[Message]) -> Reply:
        """Calls the model inside its span."""
        request = {
            "gen_ai.operation.name": "chat",
            "gen_ai.provider.name": model.provider,
            "gen_ai.request.model": model.name,
            "gen_ai.input.messages": self._content(messages),
        }
        with self.span(f"chat {model.name}", request, SpanKind.CLIENT) as span:
            reply = model.reply(messages)
            response = {
                "gen_ai.output.messages": self._content([reply.as_message() | {"finish_reason": reply.finish_reason}]),
                "gen_ai.response.finish_reasons": [reply.finish_reason],
                "gen_ai.usage.input_tokens": reply.input_tokens,
                "gen_ai.usage.output_tokens": reply.output_tokens,
                "gen_ai.usage.cost": reply.cost_usd,
            }
            span.set_attributes(known(response))
        return reply

    def tool_span(self, call: Call, attributes: Attributes | None = None) -> AbstractContextManager[Span]:
        identity = {"gen_ai.operation.name": "execute_tool", **self._call(call)}
        return self.span(f"execute_tool {call.tool}", {**identity, **(attributes or {})})

    def approval_span(self, call: Call) -> AbstractContextManager[Span]:
        return self.span(f"approval {call.tool}", self._call(call))

    def result(self, span: Span, handed_to_model: object) -> None:
        span.set_attributes(known({"gen_ai.tool.call.result": self._content(handed_to_model)}))

    def status(self, span: Span, result: ToolResult) -> None:
        """All that the result contract asks of instrumentation."""
        span.set_attributes(known({"agent.tool.status": result.status, "error.type": result.error_type}))
        if result.failed:
            span.set_status(StatusCode.ERROR, result.message)

    def _call(self, call: Call) -> Attributes:
        return {
            "gen_ai.tool.name": call.tool,
            "gen_ai.tool.call.id": call.id,
            "gen_ai.tool.call.arguments": self._content(call.arguments),
        }

    def _content(self, value: object) -> str | None:
        return as_text(value) if self.capture_content else None


def known(attributes: Attributes) -> Attributes:
    return {key: value for key, value in attributes.items() if value is not None}
