"""Tells an agent's session with the OpenTelemetry SDK, one step per line. See `support.judging` for the fixture.

story.user("How many days are left?")
story.call("get_leave_balance", returns={"items": []})
story.answer("You have 12 days.")
assert story.judge().rules == ["unsupported_value"]
"""

import json
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import count
from random import Random

from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.common.log_encoder import encode_logs
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import InMemoryLogRecordExporter, SimpleLogRecordProcessor
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.sdk.trace.sampling import ALWAYS_ON

from tracemelon.sample_traces.recording import SeededIds

START_NS = 1_790_000_000 * 10**9  # 2026-09-21
DATA = {"state": "open", "owner": "Dana"}


@dataclass
class Call:
    tool: str
    arguments: object
    id: str | None
    span_id: str | None = None  # of its latest attempt


class Script:
    """Spans and log records on a simulated clock. A dict, or a list of dicts, is recorded as JSON text."""

    def __init__(self, name, judge=None):
        self.name, self.now_ns, self._judge = name, START_NS, judge
        self._spans, self._logs = InMemorySpanExporter(), InMemoryLogRecordExporter()
        self._open, self._lost = [], set()
        resource = Resource({"service.name": name})
        tracers = TracerProvider(ALWAYS_ON, resource, shutdown_on_exit=False, id_generator=SeededIds(Random(name)))
        tracers.add_span_processor(SimpleSpanProcessor(self._spans))
        loggers = LoggerProvider(resource, shutdown_on_exit=False)
        loggers.add_log_record_processor(SimpleLogRecordProcessor(self._logs))
        self._tracer, self._logger = tracers.get_tracer("story"), loggers.get_logger("story")

    def wait(self, seconds=0.001):
        self.now_ns += round(seconds * 10**9)
        return self.now_ns

    @contextmanager
    def within(self, name, attributes=None, *, kind="internal", seconds=0.1, **ending):
        """A span around the block. Yields its id."""
        span = self._tracer.start_span(
            name, self._context(), trace.SpanKind[kind.upper()], _recordable(attributes), start_time=self.wait()
        )
        self._open.append(span)
        yield f"{span.get_span_context().span_id:016x}"
        self.wait(seconds)
        self.mark(**ending)
        self._open.pop().end(self.wait())

    def span(self, name, attributes=None, **options):
        with self.within(name, attributes, **options) as span_id:
            return span_id

    def mark(self, attributes=None, *, red=None, raises=None):
        """Adds to the innermost open span. `raises` is "Type: message", and turns it red unless `red` is False."""
        self._open[-1].set_attributes(_recordable(attributes))
        if raises:
            kind, _, message = raises.partition(": ")
            self.event("exception", {"exception.type": kind, "exception.message": message})
        if red or (raises and red is None):
            self._open[-1].set_status(trace.StatusCode.ERROR, red if isinstance(red, str) else raises)

    def event(self, name, attributes=None):
        self._open[-1].add_event(name, _recordable(attributes), self.wait())

    def log(self, name, attributes=None, body=None):
        time_ns, attributes = self.wait(0.5), _recordable(attributes)
        self._logger.emit(timestamp=time_ns, context=self._context(), event_name=name, attributes=attributes, body=body)

    def request(self, status, url="https://backend.example/items", method="GET"):
        attributes = {"http.request.method": method, "url.full": url, "http.response.status_code": status}
        return self.span(method, attributes, kind="client", red=status >= 400)

    def lose(self, span_id):
        """The span never arrives."""
        self._lost.add(int(span_id, 16))

    def spans(self):
        return [span for span in self._spans.get_finished_spans() if span.context.span_id not in self._lost]

    def logs(self):
        return list(self._logs.get_finished_logs())

    def judge(self, policy=""):
        return self._judge(self, policy)

    def _context(self):
        return trace.set_span_in_context(self._open[-1] if self._open else trace.INVALID_SPAN)


class Story(Script):
    """An agent that follows the GenAI conventions. Every step but `user` starts a run if none is open."""

    records_content = True
    system_prompt = None

    def __init__(self, name, judge=None):
        super().__init__(name, judge)
        self.history, self._run, self._call_numbers = [], ExitStack(), count(1)

    def user(self, text="Please help.", attributes=None):
        """Starts a run, and returns the id of its agent's span. Without text it resumes after a pause."""
        self.end()
        self.wait(1)
        if text:
            self.history.append(_message("user", {"type": "text", "content": text}))
        attributes = _agent("assistant") | {"gen_ai.conversation.id": self.name} | (attributes or {})
        return self._run.enter_context(self.within("invoke_agent assistant", attributes))

    def end(self, attributes=None, **ending):
        if attributes or ending:
            self.mark(attributes, **ending)
        self._run.close()

    @contextmanager
    def sub_agent(self, name, attributes=None, **ending):
        outer, self.history = self.history, [_message("user", {"type": "text", "content": "Do your part."})]
        with self.within(f"invoke_agent {name}", _agent(name) | (attributes or {}), **ending) as span_id:
            yield span_id
        self.history = outer

    def model(self, *parts, finish=None, tokens=(100, 20), attributes=None, **options):
        """One model call, which returns these message parts."""
        if not self._open:
            self.user()
        reply = _message("assistant", *parts)
        content = {
            "gen_ai.system_instructions": self.system_prompt and [{"type": "text", "content": self.system_prompt}],
            "gen_ai.input.messages": self.history,
            "gen_ai.output.messages": [reply] if parts else None,
        }
        facts = {
            "gen_ai.operation.name": "chat",
            "gen_ai.provider.name": "openai",
            "gen_ai.request.model": "gpt-4o",
            "gen_ai.response.finish_reasons": finish and [finish],
            "gen_ai.usage.input_tokens": tokens and tokens[0],
            "gen_ai.usage.output_tokens": tokens and tokens[1],
        }
        span_id = self.span("chat", facts | self._content(content) | (attributes or {}), kind="client", **options)
        self.history += [reply] if parts else []
        return span_id

    def answer(self, text="Here is what I found.", finish="stop", **options):
        return self.model({"type": "text", "content": text}, finish=finish, **options)

    def ask(self, tool="lookup", arguments=None, **options):
        """The model asks for one call."""
        return self.ask_for(Call(tool, arguments or {"key": "a"}, f"call_{next(self._call_numbers)}"), **options)[0]

    def ask_for(self, *calls, **options):
        parts = [{"type": "tool_call", "id": call.id, "name": call.tool, "arguments": call.arguments} for call in calls]
        self.model(*parts, finish="tool_call", **options)
        return calls

    @contextmanager
    def running(self, call, returns=DATA, *, status=None, error=None, attributes=None, hands=True, **options):
        """The call's span, around the block. `status` and `error` are the result contract's."""
        result = None if options.get("raises") else returns
        content = {"gen_ai.tool.call.arguments": call.arguments, "gen_ai.tool.call.result": _as_text(result)}
        facts = _naming(call) | {"gen_ai.operation.name": "execute_tool", "agent.tool.status": status}
        facts |= {"error.type": error} | self._content(content) | (attributes or {})
        with self.within(f"execute_tool {call.tool}", facts, **options) as call.span_id:
            yield call
        if hands and (handed := options.get("raises") or result) is not None:
            self.hand(call, handed)

    def run(self, call, returns=DATA, **options):
        with self.running(call, returns, **options):
            return call

    def call(self, tool="lookup", arguments=None, returns=DATA, **options):
        """The model asks, the tool runs, and its result is handed back."""
        return self.run(self.ask(tool, arguments), returns, **options)

    def hand(self, call, result):
        self.history.append(_message("tool", {"type": "tool_call_response", "id": call.id, "response": result}))

    def forget(self):
        """The last message is left out of later prompts."""
        self.history.pop()

    def decide(self, call, decision="approved", *, seconds=5, approver="lead-1", approver_type="human", **more):
        approval = {"decision": decision, "approver": approver, "approver_type": approver_type, **more}
        attributes = {f"agent.approval.{key}": value for key, value in approval.items()} | _naming(call)
        attributes |= self._content({"gen_ai.tool.call.arguments": call.arguments})
        return self.span("approval", attributes, seconds=seconds - 0.001)

    def compact(self, before=7000, after=2000):
        self.event("compaction", {"agent.compaction.tokens_before": before, "agent.compaction.tokens_after": after})

    def judge(self, policy=""):
        self.end()
        return super().judge(policy)

    def _content(self, attributes):
        return attributes if self.records_content else {}


def write_dump(folder, spans, logs=()):
    """As OTLP protobuf, the way that an exporter would send them."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, encode, records in (("spans", encode_spans, spans), ("logs", encode_logs, logs)):
        if records:
            (folder / f"{name}.pb").write_bytes(encode(records).SerializeToString())
    return folder


def _agent(name):
    return {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name}


def _naming(call):
    return {"gen_ai.tool.name": call.tool, "gen_ai.tool.call.id": call.id}


def _message(role, *parts):
    return {"role": role, "parts": parts}


def _as_text(value):
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _recordable(attributes):
    def is_nested(value):
        return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(v, dict | list) for v in value))

    return {k: _as_text(v) if is_nested(v) else v for k, v in (attributes or {}).items() if v is not None}
