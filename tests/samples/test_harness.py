from itertools import pairwise
from random import Random

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from tracemelon.sample_traces.harness.budgets import Budgets
from tracemelon.sample_traces.harness.contract import Tool, ToolResult
from tracemelon.sample_traces.harness.gate import Approval, Gate
from tracemelon.sample_traces.harness.loop import Harness, Outcome
from tracemelon.sample_traces.harness.recorder import Recorder
from tracemelon.sample_traces.recording import SimulatedClock
from tracemelon.sample_traces.stage import Ask, ModelProfile, Say, Stage, Use

OK = ToolResult("ok", {"draft_id": "D-1"})
APPROVED = Approval("approved", "lead-1", "human")
REJECTED = Approval("rejected", "lead-1", "human")
RATE_LIMITED = ToolResult("error", error_type="rate_limit")


class Played:
    """One question on the real harness, whose model does `steps` and then answers."""

    def __init__(self, *steps, role="admin", **limits):
        def script():
            yield Ask("Go on.")
            for step in steps:
                self.handed.append((yield step))
            yield Say("That is all.")

        def tool(name, *traits, **more):
            def run(arguments):
                self.ran.append(name)
                return stage.backend(name)

            return name, Tool(run, *traits, **more)

        self.ran, self.handed, self._exporter = [], [], InMemorySpanExporter()
        provider = TracerProvider(shutdown_on_exit=False)
        provider.add_span_processor(SimpleSpanProcessor(self._exporter))
        recorder = Recorder(provider.get_tracer("test"), clock=SimulatedClock(0))
        stage = Stage(script(), ModelProfile("test", "test", 100, (100, 0)), recorder, Random(0))
        tools = [
            tool("read", (), "read_only"),
            tool("draft", (), "draft_external"),
            tool("send", ("draft_id",), "external_write", draft_tool="draft"),
            tool("pay", (), "financial", idempotent=False, roles=("admin",)),
            tool("unclassified", (), None),
        ]
        gate = Gate(dict(tools), "u-1", role, stage.reviewer, recorder)
        self.harness = Harness("agent", "Help.", stage, gate, Budgets(**{"cost_usd": 100} | limits))
        stage.play(lambda question: setattr(self, "outcome", self.harness.run(question)))

    def spans(self, prefix):
        return [span for span in self._exporter.get_finished_spans() if span.name.startswith(prefix)]


def use(tool, result=OK, **more):
    return Use(tool, {}, result, **more)


@pytest.mark.parametrize(
    ("step", "limit", "reason", "model_calls"),
    [
        (use("read"), {"steps": 3}, "step_budget_exceeded (3 steps)", 3),
        (use("read", seconds=100), {"seconds": 30}, "time_budget_exceeded", 1),
        (use("read", ToolResult("ok", "word " * 2000)), {"tokens_per_turn": 1000}, "token_budget_exceeded", 2),
        (use("read"), {"cost_usd": 0.02}, "cost_budget_exceeded", 2),
    ],
)
def test_each_budget_ends_the_run_with_a_result(step, limit, reason, model_calls):
    played = Played(*[step] * 20, **limit)
    (root,) = played.spans("invoke_agent")
    assert len(played.spans("chat")) == model_calls
    assert played.outcome.status == root.attributes["agent.status"] == "budget_exhausted"
    assert root.attributes["agent.stop_reason"].startswith(reason)
    assert root.status.is_ok


def test_waiting_for_a_reviewer_spends_no_seconds():
    played = Played(use("pay", approval=APPROVED, review_seconds=3600), seconds=30)
    assert played.outcome == Outcome("success", "That is all.")
    assert played.ran == ["pay"]


def test_transient_errors_are_retried_twice_with_growing_pauses():
    played = Played(use("read", failures=[RATE_LIMITED] * 9))
    attempts = played.spans("execute_tool")
    assert [round((b.start_time - a.end_time) / 1e9) for a, b in pairwise(attempts)] == [1, 2]
    assert played.handed == [{"status": "error", "error_type": "rate_limit"}]


@pytest.mark.parametrize(
    ("tool", "failure", "attempts", "status"),
    [
        ("read", TimeoutError(), 2, "ok"),
        ("pay", TimeoutError(), 1, "timeout"),
        ("read", ToolResult("denied", error_type="permission_denied"), 1, "denied"),
        ("read", KeyError("bug"), 1, "error"),
    ],
)
def test_retries_only_what_is_safe_and_can_succeed(tool, failure, attempts, status):
    played = Played(use(tool, failures=[failure], approval=APPROVED))
    assert (len(played.ran), played.handed[0]["status"]) == (attempts, status)
    assert not played.spans("execute_tool")[0].status.is_ok


@pytest.mark.parametrize(("outages", "status"), [(2, "success"), (3, "error")])
def test_model_outages_are_retried_twice(outages, status):
    assert Played(*[ConnectionError()] * outages).outcome.status == status


@pytest.mark.parametrize(
    ("step", "role", "status"),
    [
        (use("no_such_tool"), "admin", "schema_invalid"),
        (Use("read", {"surplus": 1}, OK), "admin", "schema_invalid"),
        (use("pay", approval=APPROVED), "guest", "denied"),
        (Use("send", {"draft_id": "D-1"}, OK, approval=APPROVED), "admin", "denied"),
        (use("pay", approval=REJECTED), "admin", "rejected"),
        (use("pay", approval=Approval("approved", "agent", "model")), "admin", "rejected"),
        (use("unclassified", approval=REJECTED), "admin", "rejected"),
    ],
)
def test_a_refused_call_does_not_run_and_still_gets_a_result(step, role, status):
    played = Played(step, role=role)
    assert (played.ran, played.handed[0]["status"]) == ([], status)


def test_a_pending_approval_pauses_the_run():
    played = Played(use("pay", approval=Approval("pending")))
    assert (played.ran, played.outcome) == ([], Outcome(None))
    assert played.spans("approval")[0].attributes["agent.approval.decision"] == "pending"


def test_each_commit_of_a_draft_needs_its_own_approval():
    send = Use("send", {"draft_id": "D-1"}, OK, approval=APPROVED)
    played = Played(use("draft"), send, send)
    assert played.ran == ["draft", "send", "send"]
    assert len(played.spans("approval")) == 2


def test_compaction_comes_in_time_and_a_rejection_outlives_it():
    page = use("read", ToolResult("ok", "word " * 150))
    played = Played(use("pay", approval=REJECTED), *[page] * 12, use("pay", approval=APPROVED), tokens_per_turn=2000)
    compaction = played.spans("invoke_agent")[0].events[0].attributes
    assert compaction["agent.compaction.tokens_after"] < 1600 <= compaction["agent.compaction.tokens_before"]
    assert max(span.attributes["gen_ai.usage.input_tokens"] for span in played.spans("chat")) < 1600
    assert '"decision":"rejected"' in played.harness.messages[1]["parts"][0]["content"]
    assert played.handed[-1]["status"] == "rejected"
    assert "pay" not in played.ran
