"""The report's data, which is also its JSON. It holds no prompt, answer, result, argument or user id."""

from datetime import date
from typing import Literal

from msgspec import Struct

from tracemelon.queries.browse.gaps import StrategyRow
from tracemelon.queries.report.calendar import Cut
from tracemelon.queries.report.intervals import Change, Share

FAILED_VERDICTS = ("erroring", "silent_failure")

# unclear: failures did not rise, but unverified sessions did. no_comparison: one of the two weeks has no session.
Direction = Literal["better", "worse", "no_real_change", "unclear", "no_comparison"]
FailureTrend = Literal["new", "growing", "shrinking", "gone"]


class Reviews(Struct):
    """Sessions by verdict."""

    confirmed: dict[str, int]
    false_alarms: dict[str, int]
    fixed: dict[str, int]


class WeekTotals(Struct):
    week: str
    partial: list[Cut]
    sessions: int
    verdicts: dict[str, int]
    reviews: Reviews
    # The shares are None in a week without sessions.
    failed: Share | None  # erroring or all green yet failed, less reviewers' false alarms
    claimed_success: Share | None  # no span is red
    found_success: Share | None  # healthy

    @property
    def silent_failures(self) -> int:
        return self.verdicts["silent_failure"] - self.reviews.false_alarms["silent_failure"]


class Comparison(Struct):
    direction: Direction
    failed: Change | None = None
    verdicts: dict[str, Change] = {}


class Case(Struct):
    session_id: str
    span_id: str | None
    review: str | None = None


class Failure(Struct):
    """Counts are of sessions; failures.sql explains them."""

    kind: str
    tool: str | None
    template: str | None
    cause: str | None
    harmed: int
    failed: int
    silent: int
    wrong_answers: int
    recovered: int
    confirmed: int
    fixed: int
    false_alarms: int
    harmed_week_before: int
    seen_earlier: int
    services: list[str]
    versions: list[str]  # of every session that had it in the trend's weeks
    example: Case | None
    title: str = ""
    advice: str = ""
    trend: FailureTrend | None = None


class ToolCoverage(Struct):
    tool: str | None
    calls: int
    with_contract: int
    hidden: int
    unverified: int


class Budget(Struct):
    budget: str
    overrun: int
    exhausted: int
    near: int
    without_limit: int
    unknown: int


class Spend(Struct):
    sessions: int
    priced: int
    cost_usd: float | None  # of the priced sessions


class Waste(Struct):
    failed: Spend
    stopped_by_budget: Spend


class Usage(Struct):
    service: str | None
    spend: Spend
    failed: int
    median_cost_usd: float | None
    median_seconds: float | None
    p95_seconds: float | None


class Approvals(Struct):
    tool: str | None
    requests: int
    approved: int
    rejected: int
    pending: int
    without_request: int
    median_wait_seconds: float | None
    longest_wait_seconds: float | None


class Violation(Struct):
    rule: str
    tool: str | None
    cases: list[Case]


class RuleCount(Struct):
    rule: str
    family: str
    sessions: int
    muted: int


class Unchecked(Struct):
    lack: str
    sessions: int
    rules: list[str]


class Report(WeekTotals):
    first_day: date
    last_day: date
    time_zone: str
    service: str | None
    agent: str | None
    data_begins: date | None
    data_ends: date | None
    comparison: Comparison
    trend: list[WeekTotals]  # oldest first, ending with this week
    fix_first: list[Failure]
    other_failures: int  # how many more harmed a session
    changed_failures: list[Failure]  # new, growing or gone
    detection_gaps: list[StrategyRow]
    tools: list[ToolCoverage]
    budgets: list[Budget]
    waste: Waste
    approvals: Approvals
    approvals_by_tool: list[Approvals]
    violations: list[Violation]
    findings: list[RuleCount]
    usage: Usage
    usage_week_before: Usage
    usage_by_service: list[Usage]
    unchecked: list[Unchecked]
    outdated: str | None  # says so when Spark has yet to judge some sessions again
