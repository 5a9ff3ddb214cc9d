import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

PAGE = (Path(__file__).parents[2] / "docs" / "instrumenting.md").read_text(encoding="utf-8")
RECIPE, HARNESS_EXAMPLE = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture
def finished_spans(monkeypatch):
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "get_tracer", provider.get_tracer)  # the global provider can be set only once
    return exporter.get_finished_spans


def run(code):
    names = {}
    exec(code, names)
    return SimpleNamespace(**names)


def test_recipe_tells_a_true_zero_from_a_denial(finished_spans):
    def deny(employee_id):
        raise PermissionError

    recipe = run(RECIPE)
    recipe.run_tool(recipe.get_leave_balance, SimpleNamespace(balances=lambda employee_id: []), "E-1")
    recipe.run_tool(recipe.get_leave_balance, SimpleNamespace(balances=deny), "E-1")

    seen = [
        (s.attributes["agent.tool.status"], s.attributes.get("error.type"), s.status.is_ok) for s in finished_spans()
    ]
    assert seen == [("ok", None, True), ("denied", "permission_denied", False)]


def test_example_runs_an_approved_refund_and_records_only_documented_names(finished_spans):
    assert run(HARNESS_EXAMPLE).outcome.answer == "The refund is on its way."
    assert [span.name for span in finished_spans()] == [
        "chat stand-in",
        "approval issue_refund",
        "execute_tool issue_refund",
        "chat stand-in",
        "invoke_agent support",
    ]
    recorded = {key for span in finished_spans() for key in span.attributes if key.startswith("agent.")}
    assert "agent.approval.decision" in recorded
    assert recorded <= set(re.findall(r"`(agent\.[\w.]+)`", PAGE))
