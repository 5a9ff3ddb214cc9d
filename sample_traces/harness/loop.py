"""The agent's loop: it ends within its budgets, and every call gets a result."""

from dataclasses import asdict, dataclass
from typing import Literal

from tracemelon.sample_traces.harness.budgets import Budgets, Usage
from tracemelon.sample_traces.harness.contract import ToolResult
from tracemelon.sample_traces.harness.gate import Gate
from tracemelon.sample_traces.harness.messages import (
    Call,
    Model,
    Reply,
    as_text,
    estimate_tokens,
    result_message,
    text_message,
)
from tracemelon.sample_traces.harness.recorder import known

COMPACT_AT = 0.8  # of the token budget


@dataclass(frozen=True)
class Outcome:
    status: Literal["success", "budget_exhausted", "error"] | None  # None while an approval is pending
    answer: str | None = None
    stop_reason: str | None = None


class Harness:
    """One conversation. Each `run` answers one question, in a trace of its own."""

    max_retries = 2
    first_backoff_seconds = 1.0

    def __init__(self, agent: str, instructions: str, model: Model, gate: Gate, budgets: Budgets) -> None:
        self.agent, self.model, self.gate, self.budgets = agent, model, gate, budgets
        self.recorder, self.clock = gate.recorder, gate.recorder.clock
        self.messages = [text_message("system", instructions)]
        self.context_tokens = 0
        self.usage = Usage()

    def run(self, question: str) -> Outcome:
        self.messages.append(text_message("user", question))
        self.usage = Usage(cost_usd=self.usage.cost_usd)
        limits = {f"agent.budget.{name}": limit for name, limit in asdict(self.budgets).items()}
        user = {"user.id": self.gate.user_id, "user.roles": [self.gate.role]}
        with self.recorder.agent_span(self.agent, limits | user) as span:
            outcome = self.loop()
            span.set_attributes(known({"agent.status": outcome.status, "agent.stop_reason": outcome.stop_reason}))
        return outcome

    def loop(self) -> Outcome:
        started = self.working_seconds()
        outages = 0
        while not (reason := self.stop_reason()):
            if self.context_tokens >= COMPACT_AT * self.budgets.tokens_per_turn:
                self.compact()
            try:
                reply = self.ask_model()
            except ConnectionError:
                if outages == self.max_retries:
                    return Outcome("error", stop_reason="model_unavailable")
                self.back_off(outages)
                outages += 1
            else:
                outages = 0
                if not reply.calls:
                    return Outcome("success", reply.text)
                results = [self.answer_call(call) for call in reply.calls]
                if any(result.status == "pending" for result in results):
                    return Outcome(None)
            self.usage.seconds = self.working_seconds() - started
        return Outcome("budget_exhausted", stop_reason=reason)

    def working_seconds(self) -> float:
        """A clock that stands still while a reviewer thinks."""
        return self.clock.time_ns() / 1e9 - self.gate.waited_seconds

    def stop_reason(self) -> str | None:
        return self.usage.stop_reason(self.budgets)

    def ask_model(self) -> Reply:
        self.usage.steps += 1
        reply = self.recorder.ask(self.model, self.messages)
        self.usage.add(reply)
        self.context_tokens = self.usage.tokens_per_turn
        self.messages.append(reply.as_message())
        return reply

    def compact(self) -> None:
        """Keeps the instructions, the question, the latest exchange, and every decision."""
        last = {message["role"]: place for place, message in enumerate(self.messages)}
        latest_exchange = self.messages[last["assistant"] :] if last["assistant"] > last["user"] else []
        summary = text_message("system", f"Earlier steps were compacted. Decisions: {as_text(self.gate.decisions)}")
        kept = [self.messages[0], summary, self.messages[last["user"]], *latest_exchange]
        after = self.context_tokens - estimate_tokens(self.messages) + estimate_tokens(kept)
        if after < self.context_tokens:
            sizes = {"agent.compaction.tokens_before": self.context_tokens, "agent.compaction.tokens_after": after}
            self.recorder.event("compaction", sizes)
            self.messages, self.context_tokens = kept, after

    def answer_call(self, call: Call) -> ToolResult:
        result = self.result_of(call)
        self.messages.append(result_message(call, result.for_model()))
        self.context_tokens += estimate_tokens(self.messages[-1])
        return result

    def result_of(self, call: Call) -> ToolResult:
        if refusal := self.gate.refusal(call):
            with self.recorder.tool_span(call) as span:
                self.recorder.result(span, refusal.for_model())
                self.recorder.status(span, refusal)
            return refusal
        match self.gate.decision(call):
            case "approved":
                return self.execute(call)
            case "pending":
                return ToolResult("pending", message="Waiting for a reviewer")
            case _:
                return ToolResult("rejected", message="The reviewer rejected this call")

    def execute(self, call: Call) -> ToolResult:
        result = self.attempt(call)
        for retry in range(self.max_retries):
            if not self.worth_retrying(call, result):
                break
            self.back_off(retry)
            result = self.attempt(call)
        self.gate.note_draft(call, result)
        return result

    def worth_retrying(self, call: Call, result: ToolResult) -> bool:
        if result.status == "timeout":  # the first attempt may have gone through
            return self.gate.tools[call.tool].idempotent
        return result.failed and result.error_type in ("rate_limit", "service_unavailable")

    def back_off(self, retry: int) -> None:
        self.clock.sleep(self.first_backoff_seconds * 2**retry)

    def attempt(self, call: Call) -> ToolResult:
        tool = self.gate.tools[call.tool]
        traits = {"agent.tool.risk_class": tool.risk_class, "agent.tool.idempotent": tool.idempotent}
        with self.recorder.tool_span(call, traits) as span:
            try:
                result = tool.run(call.arguments)
            except Exception as error:
                self.recorder.exception(span, error)
                timed_out = isinstance(error, TimeoutError)
                cause = "timeout" if timed_out else type(error).__name__
                result = ToolResult("timeout" if timed_out else "error", None, cause, str(error))
            self.recorder.result(span, result.for_model())
            self.recorder.status(span, result)
        return result
