import ast

import pytest

from tracemelon.queries.browse.coverage import advice, checks, fixes, switch_for
from tracemelon.queries.catalog import load_rules
from tracemelon.queries.policy.parse import parse_policy
from tracemelon.queries.selection import Selection


def test_whatever_a_session_lacks_or_a_rule_needs_has_a_switch(demo_store):
    stored = demo_store.query("SELECT DISTINCT unnest(lacks) AS lack FROM sessions")["lack"].to_pylist()
    needed = {need for rule in load_rules() for need in rule.needs}
    assert needed | set(stored) <= advice().lacks.keys()
    assert {lack.switch for lack in advice().lacks.values()} == advice().switches.keys()
    assert all(framework.switches.keys() <= advice().switches.keys() for framework in advice().frameworks)


@pytest.mark.parametrize(
    ("scope", "lack", "framework", "switch"),
    [
        ("pydantic-ai", "results", "Pydantic AI", "include_content=True"),
        ("openinference.instrumentation.langchain", "messages", "OpenInference", "HIDE_OUTPUTS=false"),
        ("openinference.instrumentation.openai_agents", "results", "OpenAI Agents", "SENSITIVE_DATA=true"),
        ("openinference.instrumentation.openai_agents", "conversation_id", "OpenAI Agents", "using_session"),
        ("opentelemetry.instrumentation.langchain", "arguments", "OpenLLMetry", "TRACELOOP_TRACE_CONTENT"),
        ("gcp.vertex.agent", "results", "Google ADK", "SPAN_ONLY"),
        ("strands.telemetry.tracer", "conversation_id", "Strands", "trace_attributes"),
        ("ai", "results", "Vercel AI SDK 6", "experimental_telemetry"),
        ("gen_ai", "conversation_id", "Vercel AI SDK 7", "includeRuntimeContext"),
        ("aiohttp", "conversation_id", "aiohttp", "gen_ai.conversation.id"),
    ],
)
def test_each_framework_gets_its_own_switch(scope, lack, framework, switch):
    name, found = switch_for(lack, scope)
    assert name.startswith(framework)
    assert switch in found.code


def test_the_policy_examples_are_accepted_and_the_python_ones_parse():
    policies = [switch.code for switch in advice().switches.values() if switch.language == "toml"]
    assert policies
    assert all(parse_policy(source) != parse_policy("") for source in policies)
    for owner in (advice(), *advice().frameworks):
        for switch in owner.switches.values():
            if switch.language == "python":
                ast.parse(switch.code)


def test_one_switch_closes_the_three_gaps_in_content(demo_store):
    content = fixes(demo_store, Selection())[0]
    assert [gap.name for gap in content.gaps] == ["results", "messages", "arguments"]
    assert len(content.remedies) == 1
    assert content.gaps[0].sessions == demo_store.query("FROM sessions WHERE 'results' IN lacks").num_rows
    assert content.gaps[0].disabled_checks == sorted(rule.title for rule in load_rules() if "results" in rule.needs)


def test_unchecked_sessions_are_those_of_the_view(demo_store):
    view = demo_store.query("SELECT rule, count(*) AS sessions FROM unchecked GROUP BY rule").to_pylist()
    found = {row.rule: row.unchecked for row in checks(demo_store, Selection()) if row.unchecked}
    assert found == {row["rule"]: row["sessions"] for row in view}
