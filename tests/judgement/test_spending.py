"""Tokens, cost and budgets."""

from datetime import UTC, datetime

import pytest
from genai_prices import Usage, calc_price

from support.story import START_NS


def usage(read=None, write=None, model="gpt-4o", provider="openai"):
    return {
        "gen_ai.usage.cache_read.input_tokens": read,
        "gen_ai.usage.cache_write.input_tokens": write,
        "gen_ai.request.model": model,
        "gen_ai.provider.name": provider,
    }


@pytest.mark.parametrize(
    ("model", "provider"),
    [
        ("gpt-4o-2024-08-06", "openai"),
        ("gpt-4o-mini", "azure"),
        ("claude-sonnet-4-5", "anthropic"),
        ("gemini-2.5-pro", "gcp.gemini"),
        ("us.anthropic.claude-sonnet-4-20250514-v1:0", "aws.bedrock"),
        ("deepseek-chat", "deepseek"),
    ],
)
@pytest.mark.parametrize(
    ("tokens", "read", "write"), [(1000, 0, 0), (9000, 6000, 2000), (200_000, 0, 0), (200_001, 150_000, 0)]
)
def test_cost_is_what_genai_prices_calculates(story, model, provider, tokens, read, write):
    story.answer(tokens=(tokens, 500), attributes=usage(read, write, model, provider))
    cost_usd = story.judge().session.cost_usd
    used = Usage(input_tokens=tokens, output_tokens=500, cache_read_tokens=read, cache_write_tokens=write)
    price = calc_price(
        used, model, provider_id=provider, genai_request_timestamp=datetime.fromtimestamp(START_NS / 1e9, UTC)
    )
    assert cost_usd == pytest.approx(float(price.total_price))


@pytest.mark.parametrize(
    ("model", "provider"), [("openai/gpt-4o", None), ("gpt-4o", "strands-agents"), ("GPT-4o", "openai.chat")]
)
def test_a_model_is_priced_under_the_names_that_routers_give_it(story, model, provider):
    story.answer(tokens=(1000, 100), attributes=usage(model=model, provider=provider))
    assert story.judge().session.cost_usd == pytest.approx(0.0035)


def test_one_unknown_price_makes_the_cost_unknown(story):
    story.call()
    story.answer(attributes=usage(model="acme-homegrown"))
    judged = story.judge()
    assert (judged.session.cost_usd, judged.budget("cost_usd").state) == (None, None)
    assert "prices" in judged.session.lacks


def test_missing_tokens_are_unknown_not_zero(story):
    story.answer(tokens=None)
    session = story.judge().session
    assert (session.input_tokens, session.output_tokens, session.cost_usd) == (None, None, None)


def test_recorded_costs_of_models_and_tools_add_up(story):
    story.run(story.ask(attributes={"gen_ai.usage.cost": 0.1}), attributes={"gen_ai.usage.cost": 0.25})
    story.answer(attributes={"gen_ai.usage.cost": "0.2"})
    story.end({"gen_ai.usage.cost": 0.55})
    assert story.judge().session.cost_usd == pytest.approx(0.55)


def test_a_cost_that_only_the_agent_recorded(story):
    story.answer(attributes=usage(model="acme-homegrown"))
    story.end({"gen_ai.usage.cost": 0.55})
    assert story.judge().session.cost_usd == pytest.approx(0.55)


def test_a_tool_that_repeats_its_sub_agents_cost(story):
    with (
        story.running(story.ask(attributes={"gen_ai.usage.cost": 0.1}), attributes={"gen_ai.usage.cost": 0.2}),
        story.sub_agent("researcher"),
    ):
        story.answer(attributes={"gen_ai.usage.cost": 0.2})
    assert story.judge().session.cost_usd == pytest.approx(0.3)


@pytest.mark.parametrize("calls", [[(56, 5), (57, 5)], [None, None]], ids=["both", "agent only"])
def test_an_agents_totals_are_counted_once(story, calls):
    story.run(story.ask(tokens=calls[0]))
    story.answer(tokens=calls[1])
    story.end({"gen_ai.usage.input_tokens": 113, "gen_ai.usage.output_tokens": 10})
    session = story.judge().session
    assert (session.input_tokens, session.cost_usd) == (113, pytest.approx((113 * 2.5 + 10 * 10) / 1e6))


def test_a_sub_agent_that_records_only_its_totals(story):
    with story.running(story.ask()):
        story.span("invoke_agent remote", {"gen_ai.operation.name": "invoke_agent", "gen_ai.usage.input_tokens": 700})
    story.answer()
    assert story.judge().session.input_tokens == 900


def test_two_instrumentations_around_one_model_call(story):
    story.user()
    with story.within("ChatOpenAI", {"openinference.span.kind": "LLM", "llm.token_count.prompt": 100}):
        story.answer()
    session = story.judge().session
    assert (session.model_calls, session.input_tokens) == (1, 100)


def test_two_instrumentations_side_by_side_on_one_response(story):
    story.answer(attributes={"gen_ai.response.id": "chatcmpl-1"}, seconds=1)
    story.wait(-1)
    story.answer(attributes={"gen_ai.response.id": "chatcmpl-1"}, seconds=0.99)
    session = story.judge().session
    assert (session.model_calls, session.input_tokens) == (1, 100)


def test_counts_written_as_text(story):
    story.run(story.ask(tokens=("25", "5")))
    story.answer(tokens=(25, 5))
    assert story.judge().session.input_tokens == 50


@pytest.mark.parametrize("reported", [130_213, 5], ids=["included", "left out"])
def test_input_includes_cached_tokens_once(story, reported):
    story.answer(tokens=(reported, 10), attributes=usage(128_955, 1253))
    assert story.judge().session.input_tokens == 130_213


def test_without_limits_the_four_reference_lines_are_drawn(story):
    story.run(story.ask(tokens=(6300, 100)))
    story.answer()
    assert {row.budget: (row.allowed, row.limit_source, row.state) for row in story.judge().budgets} == {
        "steps": (25, "reference", "within"),
        "seconds": (120, "reference", "within"),
        "tokens_per_turn": (8000, "reference", "near"),
        "cost_usd": (0.5, "reference", "within"),
    }


def test_a_budgets_row_is_its_worst_runs(story):
    for calls in (1, 3, 0):
        story.user(attributes={"agent.budget.steps": 5})
        for page in range(calls):
            story.call("lookup", {"page": page})
        story.answer()
    judged = story.judge()
    steps = judged.budget("steps")
    assert (steps.used, steps.state, steps.trace_id) == (4, "near", judged.runs[1].trace_id)
