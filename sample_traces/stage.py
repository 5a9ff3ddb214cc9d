"""Plays a script against an agent. The script stands in for the user, the model, the tools' backends and the reviewer.

A script is a generator. It yields what happens next, and a `Use` is answered with what the agent handed to the model.
"""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from opentelemetry.trace import SpanKind, StatusCode

from tracemelon.sample_traces.harness.gate import Approval
from tracemelon.sample_traces.harness.messages import Arguments, Call, Message, Reply, estimate_tokens
from tracemelon.sample_traces.harness.recorder import Recorder


@dataclass(frozen=True)
class Ask:
    """The user speaks."""

    text: str


@dataclass(frozen=True)
class Say:
    """The model answers."""

    text: str
    finish_reason: str = "stop"


@dataclass(frozen=True)
class Http:
    """The tool makes a request that has a span of its own, and then returns `result`."""

    host: str
    status: int
    result: Any


@dataclass(frozen=True)
class Use:
    """The model asks for a tool. Its first attempts meet `failures`, the next one `result`. Exceptions are raised."""

    tool: str
    arguments: Arguments
    result: Any
    failures: Sequence[Any] = ()
    seconds: float = 0.25
    approval: Approval | None = None
    review_seconds: float = 0


Script = Generator[Ask | Say | Use | list[Use] | ConnectionError, Any, None]


@dataclass(frozen=True)
class ModelProfile:
    provider: str
    name: str
    tool_definition_tokens: int
    usd_per_million: tuple[float, float] | None = None  # input and output; None where the agent records no cost


class Stage:
    def __init__(self, script: Script, profile: ModelProfile, recorder: Recorder, rng: Random) -> None:
        self.script, self.profile, self.recorder, self.rng = script, profile, recorder, rng
        self.provider, self.name = profile.provider, profile.name
        self._uses: dict[str, Use] = {}
        self._answered = False

    def play(self, run: Callable[[str], object]) -> None:
        """Puts the script's questions to the agent, until one is left without an answer."""
        while isinstance(cue := next(self.script, None), Ask):
            self._answered = False
            run(cue.text)
            if not self._answered:
                return
            self._pause(25)

    def reply(self, messages: Sequence[Message]) -> Reply:
        last = messages[-1]
        cue = self.script.send(last["parts"][0]["response"] if last["role"] == "tool" else None)
        self._pause(0.6)
        match cue:
            case Say():
                self._answered = True
                return self._metered(Reply(cue.text, finish_reason=cue.finish_reason), messages)
            case Use() | list():
                self._uses = {use.tool: use for use in (cue if isinstance(cue, list) else [cue])}
                calls = [Call(f"call_{self.rng.getrandbits(32):08x}", u.tool, u.arguments) for u in self._uses.values()]
                return self._metered(Reply(calls=calls, finish_reason="tool_call"), messages)
            case ConnectionError():
                raise cue
        raise ValueError(f"The user spoke before the model had answered: {cue}")

    def backend(self, tool: str) -> Any:
        use = self._uses[tool]
        self._uses[tool] = replace(use, failures=use.failures[1:])
        outcome = use.failures[0] if use.failures else use.result
        if isinstance(outcome, Http):
            self._request(outcome, use.seconds)
            outcome = outcome.result
        elif isinstance(outcome, TimeoutError):
            self.recorder.clock.sleep(10)
        else:
            self._pause(use.seconds)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def reviewer(self, call: Call) -> Approval:
        use = self._uses[call.tool]
        if use.approval is None:
            raise ValueError(f"The script holds no decision on {call.tool}")
        self._pause(use.review_seconds)
        return use.approval

    def _request(self, http: Http, seconds: float) -> None:
        attributes = {
            "http.request.method": "GET",
            "server.address": http.host,
            "http.response.status_code": http.status,
        }
        with self.recorder.span("GET", attributes, SpanKind.CLIENT) as span:
            self._pause(seconds)
            if http.status >= 400:
                span.set_attribute("error.type", str(http.status))
                span.set_status(StatusCode.ERROR)

    def _metered(self, reply: Reply, messages: Sequence[Message]) -> Reply:
        tokens_in = self.profile.tool_definition_tokens + estimate_tokens(messages)
        tokens_out = estimate_tokens(reply.as_message())
        self.recorder.clock.sleep(tokens_in / 8000 + tokens_out / 90)
        prices = self.profile.usd_per_million
        cost = round((tokens_in * prices[0] + tokens_out * prices[1]) / 1e6, 6) if prices else None
        return replace(reply, input_tokens=tokens_in, output_tokens=tokens_out, cost_usd=cost)

    def _pause(self, typical_seconds: float) -> None:
        self.recorder.clock.sleep(typical_seconds * self.rng.triangular(0.4, 2, 0.6))
