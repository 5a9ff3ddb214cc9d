import pytest


@pytest.mark.parametrize(
    ("reason", "budget"),
    [
        ("step_budget_exceeded (25 steps)", "steps"),
        ("time_budget_exceeded (120 s)", "seconds"),
        ("token_budget_exceeded (8000 tokens)", "tokens_per_turn"),
        ("cost_budget_exceeded ($0.50)", "cost_usd"),
    ],
)
def test_flags_a_structured_stop(story, reason, budget):
    agent = story.user()
    story.call()
    story.end({"agent.status": "budget_exhausted", "agent.stop_reason": reason})
    judged = story.judge()
    assert (judged.rules, judged.fired("budget_exhausted")) == (["budget_exhausted"], [agent])
    assert [row.budget for row in judged.budgets if row.state == "exhausted"] == [budget]
    assert (judged.verdict, judged.session.stop_reason) == ("silent_failure", "budget")


def test_an_unnamed_budget_is_the_most_used_one(story):
    story.user(attributes={"agent.budget.steps": 2})
    story.call()
    story.ask("other")
    story.end({"agent.status": "budget_exhausted"})
    judged = story.judge()
    assert (judged.budget("steps").state, judged.outcomes) == ("exhausted", ["ok", "not_run"])


def test_flags_a_frameworks_closing_call(story):
    story.user(attributes={"smolagents.max_steps": 2})
    story.call("first")
    story.call("second")
    story.answer("This is as far as I got.")
    assert story.judge().rules == ["budget_exhausted"]


@pytest.mark.parametrize("limit", ["agent.budget.steps", "smolagents.max_steps"])
def test_ignores_an_answer_on_the_last_step(story, limit):
    story.user(attributes={limit: 2})
    story.call()
    story.answer()
    judged = story.judge()
    assert (judged.rules, judged.budget("steps").state) == ([], "near")


def test_ignores_a_tools_own_limits(story):
    story.call(raises="SolverError: maximum iterations exceeded")
    story.answer("The solver gave up.")
    assert story.judge().rules == []


def test_ignores_a_tools_error_that_went_on_to_crash_the_run(story):
    error = "RecursionError: maximum number of iterations exceeded in solver"
    story.call(raises=error)
    story.end(raises=error)
    judged = story.judge()
    assert (judged.rules, judged.session.stop_reason) == ([], "error")


def test_ignores_an_answer_that_talks_about_limits(story):
    story.user()
    story.answer("Raise max_turns when you hit the recursion limit.")
    story.end({"output.value": "Raise max_turns when you hit the recursion limit."})
    assert story.judge().rules == []
