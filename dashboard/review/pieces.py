"""Sentences, answers and results as escaped HTML, styled by review.css."""

from datetime import datetime
from pathlib import Path

from markupsafe import Markup

from tracemelon.dashboard.ui.address import session_url, sessions_url
from tracemelon.dashboard.ui.formats import counted, moment
from tracemelon.dashboard.ui.markup import code, element, link
from tracemelon.queries.review.fragments import Passage, deciding_passage, pretty, source_passage
from tracemelon.queries.review.model import Call, Number, Place
from tracemelon.queries.review.origins import SOURCE_LABELS, UNFOUNDED, origin
from tracemelon.queries.review.sentences import Count, Judged, Name, Part, Pointer, Quote, Statement

STYLE = Path(__file__).with_name("review.css")


def place_url(place: Place) -> str:
    return session_url(place.trace_id or "", place.span_id)


def sentence(parts: list[Part]) -> Markup:
    return Markup().join(map(_part, parts))


def _part(part: Part) -> str:
    match part:
        case Name(text, place):
            return element("a", code(text), href=place_url(place)) if place else code(text)
        case Quote(text, numbers):
            return (
                element("div", marked_answer(text, numbers, "diagnosis"), kind="said")
                if numbers
                else element("q", text)
            )
        case Judged(text):
            return text
        case Pointer(text, place):
            return link(text, place_url(place))
        case Count(amount, noun, sessions):
            return link(counted(amount, noun), sessions_url(sessions) if sessions else None)
        case datetime():
            return moment(part)
    return part


def statement_list(statements: list[Statement]) -> Markup:
    pairs = (element("dt", each.label) + element("dd", sentence(each.parts)) for each in statements)
    return element("dl", *pairs, kind="statements")


def marked_answer(answer: str, numbers: tuple[Number, ...], key: str) -> Markup:
    """Each number is labelled with its source, which a click shows. `key` is unique on the page."""
    pieces, end = [], 0
    for number in numbers:
        if number.position >= end:
            pieces += [answer[end : number.position], _marked(number, f"source-{key}-{number.position}")]
            end = number.position + len(number.text)
    return Markup().join([*pieces, answer[end:]])


def _marked(number: Number, popover_id: str) -> Markup:
    tone = "unfounded" if number.source in UNFOUNDED else "untraced" if number.source == "unknown" else "founded"
    source = element("span", sentence(origin(number, quoting=False)))
    if number.source_text and number.source != "computed":
        source += element("span", highlighted(source_passage(number).around(200)), kind="result")
    label = element("small", SOURCE_LABELS[number.source])
    mark = element("button", number.text, label, kind=f"figure {tone}", popovertarget=popover_id)
    return mark + element("span", source, kind="source", id=popover_id, popover="auto")


def highlighted(passage: Passage) -> Markup:
    return Markup().join((passage.before, element("mark", passage.fragment) if passage.fragment else "", passage.after))


def result_box(title: str, body: str) -> Markup:
    return element("div", element("div", title, kind="muted small"), element("div", body, kind="result"))


def result_of(call: Call) -> Markup:
    if not call.result:
        absent = "An empty text" if call.result == "" else "It did not run" if call.outcome == "not_run" else None
        return element("i", absent or "Not recorded", kind="muted")
    cut = (call.result_characters or 0) - len(call.result)
    note = element("i", f"\n… and {counted(cut, 'more character')}, in the span's attributes", kind="muted")
    return highlighted(deciding_passage(call)) + (note if cut > 0 else "")


def call_boxes(call: Call) -> Markup:
    is_failure = call.outcome in ("error", "degraded")
    return element(
        "div",
        result_box("Arguments", pretty(call.arguments)) if call.arguments else None,
        result_box("Result", result_of(call)),
        result_box("The model was handed", pretty(call.handed)) if call.handed is not None else None,
        result_box("Evidence", call.evidence)
        if is_failure and call.evidence and call.evidence != call.result
        else None,
        kind="boxes",
    )
