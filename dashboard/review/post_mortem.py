"""A review as a document to pass on: what `tracemelon explain` prints and the page downloads."""

from collections.abc import Iterator
from typing import Any

import msgspec

from tracemelon.dashboard.review import wording
from tracemelon.dashboard.review.media import Text
from tracemelon.dashboard.ui import formats
from tracemelon.dashboard.ui.labels import MARK_LABELS
from tracemelon.queries.printable import printable
from tracemelon.queries.prose.masking import mask_secrets
from tracemelon.queries.review.diagnosis import diagnose, headline, other_concerns
from tracemelon.queries.review.fragments import pretty
from tracemelon.queries.review.impact import impact
from tracemelon.queries.review.model import BurnPoint, Exchange, Review, SessionReview, Step
from tracemelon.queries.review.origins import SOURCE_LABELS
from tracemelon.queries.review.sentences import Name, Part, Quote, Statement, excerpt
from tracemelon.queries.verdicts import VERDICT_LABELS

_MOST_BURN_LINES = 30


def post_mortem(review: Review, medium: Text) -> str:
    return printable("\n\n".join(_sections(_masked(review), medium)) + "\n")


def _masked(review: Review) -> Review:
    """Masks the facts before any sentence is made of them, since an excerpt of a secret may not look like one."""

    def mask(value: Any) -> Any:
        if isinstance(value, msgspec.Struct):
            return type(value)(*map(mask, msgspec.structs.astuple(value)))
        if isinstance(value, list):
            return list(map(mask, value))
        return mask_secrets(value) if isinstance(value, str) else value

    masked: Review = mask(review)
    if not isinstance(masked, SessionReview):
        return masked
    answers = {turn.trace_id: turn.answer or "" for turn in (masked.focus, *masked.exchanges)}
    still_shown = [number for number in masked.numbers if number.text in answers[number.trace_id]]
    return msgspec.structs.replace(masked, numbers=still_shown)


def _sections(review: Review, medium: Text) -> Iterator[str]:
    kind = f"{VERDICT_LABELS[review.session.verdict]}: session " if isinstance(review, SessionReview) else "Trace "
    yield medium.heading([kind, Name(wording.identity(review))], 1)
    yield medium.paragraph(wording.facts(review))
    yield medium.heading([wording.diagnosis_title(review)], 2)
    yield medium.paragraph(headline(review))
    yield medium.statements(diagnose(review))
    if isinstance(review, SessionReview):
        yield from _about_the_session(review, medium)
    yield medium.paragraph(["Obvious secrets are masked. Read this through before you pass it on."])


def _about_the_session(review: SessionReview, medium: Text) -> Iterator[str]:
    def section(title: str, statements: list[Statement]) -> list[str]:
        return [medium.heading([title], 2), medium.statements(statements)] if statements else []

    if mark := review.session.mark:
        when: list[Part] = [mark.time, " UTC. "] if mark.time else []
        note = [Quote(mark.note)] if mark.note else []
        yield from section("Follow-up", [Statement(MARK_LABELS[mark.status], [*when, *note])])
    if call := review.suspect:
        yield medium.heading(["The call to ", Name(call.tool or "an unnamed tool")], 2)
        yield medium.paragraph(["Trace ", Name(call.trace_id), ", span ", Name(call.span_id)])
        usual = review.usual.result if review.usual else None
        for label, text in ("Arguments:", call.arguments), ("Returned here:", call.result), ("Usually:", usual):
            if text:
                yield from (medium.paragraph([label]), medium.block(pretty(text)))
    yield from section("Who else was hit", impact(review))
    yield from section("Also in this session", other_concerns(review))
    yield medium.heading(["Conversation"], 2)
    if note_on_part := wording.part_shown(review):
        yield medium.paragraph([note_on_part])
    for turn in review.exchanges:
        yield medium.heading([f"Turn {turn.number}: {VERDICT_LABELS[turn.verdict]}"], 3)
        yield medium.statements(list(_lines(review, turn)) or [Statement("Nothing", ["was recorded."])])
    uses = [Statement(wording.BUDGETS[each.name][0], [wording.budget_use(each)]) for each in review.budgets]
    yield from section("Budgets", uses)
    if wording.burn_matters(review):
        yield from section("Burn, up to the last model call", list(map(_burn_line, review.burn[-_MOST_BURN_LINES:])))


def _lines(review: SessionReview, turn: Exchange) -> Iterator[Statement]:
    if turn.question:
        yield Statement("User", [Quote(excerpt(turn.question, 600))])
    yield from map(_step_line, review.steps_of(turn))
    if turn.answer:
        yield Statement("Answer", [Quote(excerpt(turn.answer, 600))])
    if numbers := review.numbers_of(turn):
        sources: list[Part] = [p for n in numbers for p in ("; ", Name(n.text), f": {SOURCE_LABELS[n.source]}")]
        yield Statement("Numbers", sources[1:])


def _step_line(step: Step) -> Statement:
    label = wording.STEP_LABELS[step.kind]
    if (call := step.call) is None:
        return Statement(label, [Name(excerpt(wording.step_text(step)))])
    asked = Name(f"{call.tool or ''}({excerpt(call.arguments or '', 120)})")
    result: list[Part] = [": ", Name(excerpt(call.result))] if call.result else []
    return Statement(label, [asked, f" → {wording.call_outcome(call)}", *result])


def _burn_line(point: BurnPoint) -> Statement:
    return Statement(
        f"Call {point.call:,}",
        [
            f"turn {point.turn:,}, step {formats.number(point.steps)}: ",
            f"{formats.number(point.tokens_per_turn)} tokens, ",
            f"{formats.duration(point.seconds)} into the turn, {formats.dollars(point.cost_usd)} so far",
            ", after a compaction" if point.follows_compaction else "",
        ],
    )
