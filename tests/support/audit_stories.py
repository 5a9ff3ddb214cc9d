"""Short sessions whose budgets, approvals and practices are known, for the audit's tests."""

from tracemelon.queries.selection import Selection

POLICY = """
[tools."*"]
roles = ["*"]
[tools.lookup]
risk_class = "read_only"
[tools."refund*"]
risk_class = "financial"
roles = ["clerk", "admin"]

[[mute]]
rule = "missing_approval"
tool = "refund_small"
[[mute]]
rule = "budget_overrun"
agent = "trusted"
"""
HOSTILE = '=1+1 ![x](https://images.example/x.png) <img src="x"> 환불'
CLERK = {"user.id": "u-1", "user.roles": ["clerk"]}
TEN_CENTS = {"gen_ai.usage.cost": 0.1}
STORIES = {}


def only(*names):
    return Selection(service=names)


def _story(tell):
    STORIES[tell.__name__] = tell


def _look_up(story, times, **options):
    for key in range(times):
        story.call("lookup", {"key": key}, status="ok", **options)


def _stop(story, budget):
    story.end({"agent.status": "budget_exhausted", "agent.stop_reason": f"{budget}_budget_exceeded"})


@_story
def steady(story):
    """Four model calls of ten cents and 1,000 to 4,000 tokens, ten seconds apart. No limit is set."""
    story.user()
    for step in (1, 2, 3):
        call = story.ask("lookup", {"key": step}, tokens=(1000 * step, 0), attributes=TEN_CENTS)
        story.run(call, status="ok", seconds=10)
    story.answer(tokens=(4000, 0), attributes=TEN_CENTS)


@_story
def two_turns(story):
    """Two runs of two model calls, ten cents each."""
    for _ in range(2):
        story.user()
        story.run(story.ask(attributes=TEN_CENTS), status="ok")
        story.answer(attributes=TEN_CENTS)


@_story
def compacts(story):
    story.user()
    story.run(story.ask(tokens=(7000, 0)), status="ok")
    story.compact()
    story.answer()


@_story
def unmetered(story):
    story.user()
    story.run(story.ask(tokens=None), status="ok")
    story.answer(tokens=None)


@_story
def long_without_limit(story):
    _look_up(story, 29)
    story.answer()


@_story
def overruns(story):
    story.user(attributes={"agent.budget.steps": 2})
    _look_up(story, 3)
    story.answer()


@_story
def overruns_muted(story):
    story.user(attributes={"agent.budget.steps": 2, "gen_ai.agent.name": "trusted"})
    _look_up(story, 3)
    story.answer()


@_story
def loops(story):
    story.user(attributes={"agent.budget.steps": 5})
    for _ in range(5):
        story.run(story.ask(attributes=TEN_CENTS), status="ok")
    _stop(story, "step")


@_story
def keeps_retrying(story):
    story.user(attributes={"agent.budget.steps": 3})
    for _ in range(3):
        story.run(story.ask(tokens=None), {"error": "busy"}, status="error", error="rate_limit")
    story.end(raises="MaxTurnsExceeded: Max turns (3) exceeded")


@_story
def fat_result(story):
    story.user(attributes={"agent.budget.tokens_per_turn": 3000})
    story.call(returns={"text": "word " * 2500}, status="ok")
    story.ask(arguments={"key": "b"}, tokens=(3300, 20))
    _stop(story, "token")


@_story
def hangs(story):
    story.user(attributes={"agent.budget.seconds": 30})
    _look_up(story, 1, seconds=50)
    _stop(story, "time")


@_story
def refund_approved(story):
    story.user(attributes=CLERK)
    story.decide(call := story.ask("refund", {"amount": 10}), seconds=20)
    story.run(call, status="ok")
    story.answer()


@_story
def refund_rejected(story):
    story.user(attributes=CLERK)
    story.decide(call := story.ask("refund", {"amount": 20}), "rejected", seconds=60, approver="lead-2", reason=HOSTILE)
    story.hand(call, {"status": "rejected"})
    story.answer("That was not allowed.")


@_story
def refund_by_rule(story):
    story.user(attributes=CLERK)
    call = story.ask("refund", {"amount": 1})
    story.decide(call, seconds=0.01, approver="small-sums", approver_type="policy")
    story.run(call, status="ok")
    story.answer()


@_story
def refund_by_nobody(story):
    story.user(attributes=CLERK)
    story.decide(call := story.ask("refund"), approver=None, approver_type=None)
    story.run(call, status="ok")
    story.answer()


@_story
def refund_pending(story):
    story.user(attributes=CLERK)
    story.decide(story.ask("refund", {"amount": 30}), "pending", approver=None, approver_type=None)


@_story
def refund_changed(story):
    story.user(attributes=CLERK)
    story.decide(call := story.ask("refund", {"amount": 10, "order": "A-1"}), seconds=40)
    call.arguments = {"amount": 99, "order": "A-1", "express": True}
    story.run(call, status="ok")
    story.answer()


@_story
def refund_unasked(story):
    story.user(attributes={"user.id": HOSTILE, "user.roles": ["guest"]})
    story.call("refund", {"note": HOSTILE}, status="ok")
    story.answer()


@_story
def refund_muted(story):
    story.user(attributes={"user.roles": ["guest", "admin"]})
    story.call("refund_small", status="ok")
    story.answer()


@_story
def no_content(story):
    story.records_content = False
    story.call()
    story.answer()


@_story
def names(story):
    for tool in ("execute_anything", "Bash", "runShellCommand", "execute_sql", "execute_refund", "shell_prices"):
        story.call(tool)
    story.answer()


@_story
def hands_off(story):
    story.call("transfer_to_billing_agent")
    story.answer()


@_story
def refuses(story):
    story.call(returns={"error": "Expected key"}, status="schema_invalid")
    story.call("teleport", returns={"error": "Unknown tool teleport"}, status="schema_invalid")
    story.answer("I could not do that.")


@_story
def crashes_on_arguments(story):
    story.call(raises="ValidationError: 1 validation error for lookup: field required")
    story.end(raises="ValidationError: 1 validation error for lookup: field required")
