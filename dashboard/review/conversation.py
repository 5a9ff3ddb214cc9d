"""The conversation, one line per message or call. A line unfolds to its whole text."""

from collections.abc import Iterator

from markupsafe import Markup

from tracemelon.dashboard.review import wording
from tracemelon.dashboard.review.pieces import call_boxes, marked_answer, place_url
from tracemelon.dashboard.ui.formats import moment
from tracemelon.dashboard.ui.markup import code, element, link, muted, outcome_badge, rule_badge, verdict_badge
from tracemelon.queries.review.model import Exchange, Place, SessionReview, Step
from tracemelon.queries.review.sentences import excerpt


def conversation(review: SessionReview) -> Markup:
    return element("div", *(_turn(review, turn) for turn in review.exchanges), kind="conversation")


def _turn(review: SessionReview, turn: Exchange) -> Markup:
    title = link(f"Turn {turn.number:,}", place_url(Place(turn.trace_id)))
    head = element("header", title, muted(moment(turn.start_time)), verdict_badge(turn.verdict))
    lines = list(_lines(review, turn)) or [element("p", "No message or call of this turn is shown.", kind="muted")]
    return element("section", head, *lines)


def _lines(review: SessionReview, turn: Exchange) -> Iterator[Markup]:
    def line(who: str, summary: str, body: str, span_id: str | None, kind: str = "") -> Markup:
        place = Place(turn.trace_id, span_id)
        is_selected = place == review.selected
        to_span = None if is_selected or span_id is None else link("Select its span", place_url(place))
        return element(
            "details",
            element("summary", element("span", who, kind="who"), summary),
            element("div", body, to_span, kind="unfolded"),
            kind=f"line {kind} {'selected' if is_selected else ''}",
            open="" if is_selected else None,
        )

    if turn.question:
        yield line("User", _gist(turn.question), _whole(turn.question), turn.question_span_id, "message")
    for step in review.steps_of(turn):
        summary, body = _step(step)
        summary += Markup().join(map(rule_badge, wording.broken_rules(review, Place(turn.trace_id, step.span_id))))
        yield line(wording.STEP_LABELS[step.kind], summary, body, step.span_id, "" if step.call else "message")
    if turn.answer:
        answer = marked_answer(turn.answer, tuple(review.numbers_of(turn)), f"turn-{turn.number}")
        yield line("Answer", _gist(turn.answer), _whole(answer), turn.answer_span_id, "message")


def _step(step: Step) -> tuple[Markup, Markup]:
    if (call := step.call) is None:
        return _gist(wording.step_text(step)), _whole(wording.step_text(step))
    gist = element("span", code(call.tool or "unnamed"), " ", muted(excerpt(call.result or "", 120)), kind="gist")
    return gist + outcome_badge(call.outcome, wording.call_outcome(call), hidden=not call.is_red), call_boxes(call)


def _gist(text: str) -> Markup:
    return element("span", excerpt(text), kind="gist")


def _whole(text: str) -> Markup:
    return element("div", text, kind="said")
