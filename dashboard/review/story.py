"""The top of the review page: the diagnosis, beside the suspect call's results and who else was hit."""

from markupsafe import Markup

from tracemelon.dashboard.review import wording
from tracemelon.dashboard.review.pieces import result_box, result_of, sentence, statement_list
from tracemelon.dashboard.ui.address import page_url, session_url
from tracemelon.dashboard.ui.colours import NEUTRAL, VERDICT_COLOURS
from tracemelon.dashboard.ui.formats import shortened
from tracemelon.dashboard.ui.labels import MARK_LABELS
from tracemelon.dashboard.ui.markup import badge, code, element, link, rule_badge, verdict_badge
from tracemelon.queries.review.diagnosis import diagnose, headline, other_concerns
from tracemelon.queries.review.fragments import pretty
from tracemelon.queries.review.impact import impact
from tracemelon.queries.review.model import Review, SessionReview, SuspectCall


def title(review: Review) -> Markup:
    badges = [badge("Trace, no session")]
    if isinstance(review, SessionReview):
        mark = review.session.mark
        badges = [verdict_badge(review.session.verdict), *map(rule_badge, wording.broken_rules(review))]
        badges += [badge(MARK_LABELS[mark.status])] if mark else []
    facts = element("p", sentence(wording.facts(review)), kind="muted small")
    return element("div", element("h1", shortened(wording.identity(review), 120)), *badges, facts, kind="title")


def story(review: Review) -> Markup:
    colour = VERDICT_COLOURS[review.focus.verdict] if isinstance(review, SessionReview) else NEUTRAL
    diagnosis = element(
        "section",
        element("h2", wording.diagnosis_title(review), kind="muted"),
        element("p", sentence(headline(review)), kind="headline"),
        statement_list(diagnose(review)),
        _way_to_the_fix(review) if isinstance(review, SessionReview) else None,
        kind="sheet diagnosis",
        style=f"--colour: {colour}",
    )
    beside = _context(review) if isinstance(review, SessionReview) else []
    return element("div", diagnosis, element("section", *beside, kind="sheet") if beside else None, kind="sheets")


def _way_to_the_fix(review: SessionReview) -> Markup | None:
    """For a call that said too little: the switch that records its result, or the contract that would vouch for it."""
    call = review.suspect
    if call is None or call.is_red or call.contract_status:
        return None
    if call.result is None:
        way = link("How to record results →", page_url("coverage", service=review.session.service))
    else:
        way = link("This tool's detection gaps, and a fix to paste →", page_url("gaps", tool=call.tool))
    return element("p", way, kind="next")


def _context(review: SessionReview) -> list[Markup]:
    pieces = []
    if review.suspect and review.spread:
        pieces += [element("h2", "What ", code(review.suspect.tool or "the tool"), " returns")]
        pieces += [_here_and_usually(review, review.suspect), statement_list(impact(review))]
    if concerns := other_concerns(review):
        pieces += [element("h2", "Also in this session"), element("div", statement_list(concerns), kind="concerns")]
    if (mark := review.session.mark) and mark.note:
        pieces += [element("h2", "Reviewer's note"), element("div", mark.note, kind="said")]
    return pieces


def _here_and_usually(review: SessionReview, call: SuspectCall) -> Markup:
    if usual := review.usual:
        label = link("an example", session_url(usual.trace_id, usual.span_id))
        usually = result_box(Markup("Usually ({})").format(label), pretty(usual.result))
    else:
        usually = result_box("Usually", element("i", "No good result of this tool is on record", kind="muted"))
    return element("div", result_box("Here", result_of(call)), usually, kind="boxes")
