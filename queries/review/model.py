"""What a review knows. These are facts as stored; sentences are made from them in diagnosis.py."""

from datetime import datetime

from msgspec import Struct


class Place(Struct, frozen=True):
    """Where a link points. A span's id is unique only within its trace."""

    trace_id: str | None
    span_id: str | None = None


class Mark(Struct, frozen=True):
    status: str
    note: str
    time: datetime | None


class Elsewhere(Struct, frozen=True):
    """The spans are in a Parquet file that Spark wrote, and not in the store."""

    file: str
    is_outdated: bool  # the results are those of an earlier policy or earlier rules


class Session(Struct, frozen=True):
    session_id: str
    verdict: str
    cause_trace_id: str | None
    service: str | None
    service_version: str | None
    agent: str | None
    user_id: str | None
    start_time: datetime | None
    turns: int
    model_calls: int
    tool_calls: int
    red_spans: int
    tokens: int | None
    cost_usd: float | None
    lacks: list[str]
    mark: Mark | None


class Turn(Struct, frozen=True):
    number: int
    trace_id: str
    verdict: str
    cause_span_id: str | None
    answer_span_id: str | None
    stop_reason: str


class Exchange(Turn, frozen=True):
    start_time: datetime | None
    reason: str
    question_span_id: str | None
    question: str | None
    answer: str | None


class Number(Struct, frozen=True):
    """A number in an answer, and where it came from."""

    trace_id: str
    position: int
    text: str
    value: float
    is_assertion: bool
    source: str
    source_trace_id: str | None
    source_span_id: str | None
    source_tool: str | None
    source_turn: int | None
    source_text: str | None


class Call(Struct, frozen=True):
    trace_id: str
    span_id: str
    position: int
    tool: str | None
    outcome: str
    is_red: bool | None
    has_span: bool
    recovered: bool | None
    is_empty: bool
    error_code: str | None
    evidence: str | None
    template: str | None
    arguments: str | None
    result: str | None
    handed: str | None
    result_characters: int | None


class SuspectCall(Call, frozen=True):
    contract_status: str | None
    time_ms: int | None
    model_went_on: bool | None


class Step(Struct, frozen=True):
    """Something between a question and its answer."""

    trace_id: str
    span_id: str | None
    kind: str  # call, remark, model_failure, approval or compaction
    text: str | None
    call: Call | None
    place: int  # from 0, among the `total` steps of the turns shown
    total: int


class Concern(Struct, frozen=True):
    """A problem or a finding, and how many `times` it arose with that tool in that turn."""

    trace_id: str
    span_id: str | None
    turn: int
    kind: str
    verdict: str | None
    tool: str | None
    sentence: str
    times: int
    decides: bool  # it gives its turn's reason
    total: int  # of the session's concerns, listed or not


class UsualResult(Struct, frozen=True):
    trace_id: str
    span_id: str
    result: str


class Version(Struct, frozen=True):
    version: str
    calls: int
    alike: int


class OtherFailure(Struct, frozen=True):
    template: str | None
    sessions: int


class Spread(Struct, frozen=True):
    """Who else met the same failure of the same tool."""

    calls: int
    ok_calls: int
    sessions: int  # this one included
    first_seen: datetime | None
    last_seen: datetime | None
    versions: list[Version]  # oldest first
    meanwhile: OtherFailure | None  # the tool's commonest other error between those times


class Budget(Struct, frozen=True):
    name: str
    used: float | None
    allowed: float
    limit_source: str
    state: str | None


class BurnPoint(Struct, frozen=True):
    """Where the budgets stood after a model call. The fields are named after them."""

    call: int
    turn: int
    steps: int | None
    seconds: float | None
    tokens_per_turn: int | None
    cost_usd: float | None
    follows_compaction: bool


class SessionReview(Struct, frozen=True):
    session: Session
    selected: Place
    focus: Exchange  # the turn that the diagnosis is about
    exchanges: list[Exchange]  # the page of turns around the selected span
    steps: list[Step]
    numbers: list[Number]
    concerns: list[Concern]
    suspect: SuspectCall | None
    usual: UsualResult | None
    spread: Spread | None
    budgets: list[Budget]
    burn: list[BurnPoint]
    elsewhere: Elsewhere | None = None

    def numbers_of(self, turn: Turn) -> list[Number]:
        return [number for number in self.numbers if number.trace_id == turn.trace_id]

    def steps_of(self, turn: Turn) -> list[Step]:
        return [step for step in self.steps if step.trace_id == turn.trace_id]

    @property
    def deciding(self) -> Concern | None:
        """What gives the turn its verdict or, in a healthy turn, the first rule that it broke."""
        of_turn = (each for each in self.concerns if each.trace_id == self.focus.trace_id)
        return next((each for each in of_turn if each.decides or self.focus.verdict == "healthy"), None)


class RedSpan(Struct, frozen=True):
    span_id: str
    name: str | None
    message: str | None


class Trace(Struct, frozen=True):
    trace_id: str
    name: str | None
    service: str | None
    start_time: datetime | None
    duration_ms: float | None
    spans: int
    red_spans: int
    first_red: RedSpan | None


class TraceReview(Struct, frozen=True):
    """A trace that is no session: it can be browsed, but not judged."""

    trace: Trace
    selected: Place
    elsewhere: Elsewhere | None = None


Review = SessionReview | TraceReview
