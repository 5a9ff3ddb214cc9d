"""What docs/policy.md promises."""

import pytest

POLICY = r"""
[budgets]
steps = 3
[tools."search_*"]
empty_result = "ok"
[tools.search_staff]
empty_result = "error"
[tools.legacy]
failure_patterns = ['(?i)^nope\b']
never_failure_patterns = ['^Error: none']
[tools.small_refund]
risk_class = "financial"
requires_approval = false
[tools.export]
requires_approval = true
[[mute]]
rule = "tool_loop"
tool = "poll_*"
[[mute]]
rule = "unsupported_value"
agent = "estimator"
[aliases]
"acme.outcome" = "agent.tool.status"
"acme.chat" = "session.id"
"acme.verdict" = "agent.approval.decision"
"acme.tokens_in" = "gen_ai.usage.input_tokens"
[prices."acme-*"]
input = 3.0
output = 15.0
cached_input = 0.3
[prices."gpt-4o-mini"]
input = 1.0
output = 1.0
"""


@pytest.mark.parametrize(("in_trace", "expected"), [(None, (3, "policy")), (10, (10, "trace"))])
def test_a_limit_in_the_trace_wins(story, in_trace, expected):
    story.user(attributes={"agent.budget.steps": in_trace})
    story.answer()
    steps = story.judge(POLICY).budget("steps")
    assert (steps.allowed, steps.limit_source) == expected


@pytest.mark.parametrize(
    ("tool", "result", "outcome"),
    [
        ("search_docs", [], "ok"),
        ("search_staff", [], "error"),
        ("lookup", [], "unverified"),
        ("legacy", "Nope, try later", "error"),
        ("lookup", "Nope, try later", "ok"),
        ("legacy", "Error: none found in the log", "ok"),
    ],
)
def test_a_tools_own_reading_of_results(story, tool, result, outcome):
    story.call(tool, returns=result)
    assert story.judge(POLICY).outcomes == [outcome]


@pytest.mark.parametrize(("tool", "rules"), [("small_refund", []), ("export", ["missing_approval"])])
def test_requires_approval_overrides_the_class(story, tool, rules):
    story.call(tool)
    assert story.judge(POLICY).rules == rules


@pytest.mark.parametrize(("tool", "muted"), [("poll_job", True), ("lookup", False)])
def test_a_muted_finding_is_kept_and_marked(story, tool, muted):
    for _ in range(4):
        story.call(tool)
    assert story.judge(POLICY).finding("tool_loop").muted is muted


@pytest.mark.parametrize(("agent", "verdict"), [("estimator", "unverified"), ("assistant", "silent_failure")])
def test_a_muted_answer_rule_does_not_fail_the_run(story, agent, verdict):
    story.user(attributes={"gen_ai.agent.name": agent})
    story.call(returns=[])
    story.answer("It costs $430.")
    assert story.judge(POLICY).verdict == verdict


def test_aliases_apply_to_spans_and_events(story):
    story.user(attributes={"gen_ai.conversation.id": None, "acme.chat": story.name})
    call = story.ask("export", tokens=None, attributes={"acme.tokens_in": 70})
    story.event("review", {"acme.verdict": "approved", "gen_ai.tool.call.id": call.id})
    story.run(call, attributes={"acme.outcome": "degraded"})
    judged = story.judge(POLICY)
    assert (judged.session.session_id, judged.session.input_tokens) == (story.name, 70)
    assert (judged.outcomes, judged.rules) == (["degraded"], [])


@pytest.mark.parametrize(("model", "cost_usd"), [("acme-large", 0.00288), ("gpt-4o-mini", 0.0011)])
def test_the_policys_prices_come_before_list_prices(story, model, cost_usd):
    story.answer(
        tokens=(1000, 100), attributes={"gen_ai.request.model": model, "gen_ai.usage.cache_read.input_tokens": 600}
    )
    assert story.judge(POLICY).session.cost_usd == pytest.approx(cost_usd)
