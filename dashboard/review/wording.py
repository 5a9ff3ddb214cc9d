"""What the page and the documents both say around the diagnosis."""

from collections.abc import Callable

from tracemelon.dashboard.ui import formats
from tracemelon.dashboard.ui.labels import OUTCOME_LABELS
from tracemelon.queries.review.model import Budget, Call, Place, Review, SessionReview, Step, TraceReview
from tracemelon.queries.review.sentences import Name, Part

STEP_LABELS = {
    "call": "Tool",
    "remark": "Model",
    "model_failure": "Model",
    "approval": "Approval",
    "compaction": "Compaction",
}
BUDGETS: dict[str, tuple[str, Callable[[float | None], str]]] = {
    "tokens_per_turn": ("Tokens per model call", formats.number),
    "cost_usd": ("Cost of the session", formats.dollars),
    "steps": ("Steps in a turn", formats.number),
    "seconds": ("Time in a turn", formats.duration),
}
_LIMIT_SOURCES = {
    "trace": "the trace's limit",
    "policy": "the policy's limit",
    "reference": "a reference; no limit is set",
}
_STATES = {"overrun": "Overrun: ", "exhausted": "Exhausted: ", "near": "Near: "}


def identity(review: Review) -> str:
    return review.trace.trace_id if isinstance(review, TraceReview) else review.session.session_id


def facts(review: Review) -> list[Part]:
    """One line under the title. What is unknown is left out."""
    known = _facts_of_trace(review) if isinstance(review, TraceReview) else _facts_of_session(review)
    return [part for fact in known if fact for part in (" · ", *fact)][1:]


def _facts_of_trace(review: TraceReview) -> list[list[Part]]:
    trace = review.trace
    return [
        _named("", trace.name),
        _named("service ", trace.service),
        [trace.start_time, " UTC"] if trace.start_time else [],
        [formats.counted(trace.spans, "span")],
    ]


def _facts_of_session(review: SessionReview) -> list[list[Part]]:
    session = review.session
    return [
        _named("", " ".join(filter(None, (session.service, session.service_version)))),
        _named("agent ", session.agent),
        _named("user ", session.user_id),
        [session.start_time, " UTC"] if session.start_time else [],
        [formats.counted(session.turns, "turn")],
        [formats.counted(session.red_spans, "red span") if session.red_spans else "no red span"],
        [] if session.tokens is None else [formats.counted(session.tokens, "token")],
        [] if session.cost_usd is None else [formats.dollars(session.cost_usd)],
    ]


def _named(label: str, name: str | None) -> list[Part]:
    return [label, Name(formats.shortened(name, 80))] if name else []


def step_text(step: Step) -> str:
    """For a step that is no tool call."""
    return step.text or ("The model call failed." if step.kind == "model_failure" else "The context was shortened.")


def call_outcome(call: Call) -> str:
    if call.outcome == "unverified" and call.is_empty:
        return "Empty, unverified"
    return OUTCOME_LABELS[call.outcome] + (", recovered" if call.recovered else "")


def budget_use(budget: Budget) -> str:
    _, amount = BUDGETS[budget.name]
    if budget.used is None:
        return "Not recorded"
    limit = f"{amount(budget.allowed)} ({_LIMIT_SOURCES[budget.limit_source]})"
    return f"{_STATES.get(budget.state or '', '')}{amount(budget.used)} of {limit}"


def part_shown(review: SessionReview) -> str:
    """Says so when the conversation shown is not all of it."""
    notes, turns, steps = [], review.exchanges, review.steps
    if len(turns) < review.session.turns:
        notes.append(f"Turns {turns[0].number:,} to {turns[-1].number:,} of {review.session.turns:,}.")
    if steps and len(steps) < steps[0].total:
        notes.append(f"Steps {steps[0].place + 1:,} to {steps[-1].place + 1:,} of {steps[0].total:,}.")
    return " ".join(notes)


def broken_rules(review: SessionReview, place: Place | None = None) -> list[str]:
    """Those that leave the verdict alone: in the whole session, or on one span."""
    findings = (each for each in review.concerns if each.verdict is None)
    return list(dict.fromkeys(each.kind for each in findings if place in (None, Place(each.trace_id, each.span_id))))


def diagnosis_title(review: Review) -> str:
    if isinstance(review, SessionReview) and review.session.turns > 1:
        return f"Diagnosis of turn {review.focus.number:,} of {review.session.turns:,}"
    return "Diagnosis"


def burn_matters(review: SessionReview) -> bool:
    """A budget ran short, or the context was compacted."""
    is_short = any(budget.state in _STATES for budget in review.budgets)
    return bool(review.burn) and (is_short or any(point.follows_compaction for point in review.burn))
