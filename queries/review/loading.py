"""Gathers a review from the store. However long the session, it reads a bounded part of it."""

from typing import Any, TypeVar

from msgspec import Struct, structs

from tracemelon.queries.database import Database, fetch, sql_file
from tracemelon.queries.review.model import (
    Budget,
    BurnPoint,
    Concern,
    Elsewhere,
    Exchange,
    Number,
    Place,
    Review,
    Session,
    SessionReview,
    Spread,
    Step,
    SuspectCall,
    Trace,
    TraceReview,
    Turn,
    UsualResult,
)
from tracemelon.queries.sourcing.stored import stored_numbers

RowT = TypeVar("RowT")

TURNS_PER_PAGE = 20
_STEPS_PER_PAGE = 300
_LONGEST_TEXT = 20_000
_MOST_CONCERNS = 12
_MOST_BURN_POINTS = 400
_MOST_NUMBERS_PER_ANSWER = 200


class _Found(Struct):
    session_id: str | None
    trace_id: str | None
    span_id: str | None = None


def rows(database: Database, name: str, row_type: type[RowT], /, **parameters: Any) -> list[RowT]:
    return fetch(database, sql_file(f"review/{name}"), row_type, **parameters)


def row(database: Database, name: str, row_type: type[RowT], /, **parameters: Any) -> RowT | None:
    return next(iter(rows(database, name, row_type, **parameters)), None)


def load_review(database: Database, any_id: str, span_id: str | None = None, turn: int | None = None) -> Review | None:
    """The review of a session, trace or span id; None when the store has no such thing.

    It opens on `span_id`, else on `turn`, else on the suspect span. A span that it does not hold is ignored.
    """
    place = row(database, "locate", _Found, id=any_id) or row(database, "locate_any_span", _Found, id=any_id)
    if place is None:
        return None
    if place.session_id is None:
        [trace] = rows(database, "trace", Trace, trace_id=place.trace_id)
        suspect = Place(trace.trace_id, place.span_id or (trace.first_red.span_id if trace.first_red else None))
        selected = _find_span(database, None, trace.trace_id, span_id) or suspect
        return TraceReview(trace, selected, row(database, "elsewhere", Elsewhere, trace_id=trace.trace_id))

    [session] = rows(database, "session", Session, session_id=place.session_id)
    turns = {each.trace_id: each for each in rows(database, "turns", Turn, session_id=session.session_id)}
    worst = turns.get(session.cause_trace_id or "") or max(
        turns.values(), key=lambda each: (each.cause_span_id is not None, each.number)
    )
    asked_for = next((each for each in turns.values() if each.number == turn), turns.get(place.trace_id or "", worst))
    selected = _find_span(database, session.session_id, asked_for.trace_id, span_id) or Place(
        asked_for.trace_id, place.span_id or asked_for.cause_span_id or asked_for.answer_span_id
    )
    shown = turns.get(selected.trace_id or "", asked_for)
    # Looking back at a healthy turn, to see where a number came from, must not take the diagnosis away.
    focus = worst if shown.verdict == "healthy" and session.verdict != "healthy" else shown
    first = (shown.number - 1) // TURNS_PER_PAGE * TURNS_PER_PAGE
    return _session_review(database, session, turns, selected, focus, list(turns)[first : first + TURNS_PER_PAGE])


def _find_span(database: Database, session_id: str | None, trace_id: str, span_id: str | None) -> Place | None:
    if not span_id:
        return None
    wanted = {"session_id": session_id, "trace_id": trace_id, "span_id": span_id}
    return row(database, "locate_span", Place, **wanted) or row(database, "locate_cited_span", Place, **wanted)


def _session_review(
    database: Database, session: Session, turns: dict[str, Turn], selected: Place, turn: Turn, page: list[str]
) -> SessionReview:
    whole = {"session_id": session.session_id}
    texts = {**whole, "traces": [*page, turn.trace_id], "longest": _LONGEST_TEXT}
    exchanges = {exchange.trace_id: exchange for exchange in rows(database, "exchanges", Exchange, **texts)}
    concerns = rows(
        database, "concerns", Concern, **whole, trace_id=turn.trace_id, span_id=selected.span_id, most=_MOST_CONCERNS
    )
    suspect = usual = spread = None
    if turn.verdict != "healthy":
        tool = concerns[0].tool if concerns else None
        suspect = row(
            database,
            "suspect_call",
            SuspectCall,
            **whole,
            trace_id=turn.trace_id,
            span_id=turn.cause_span_id,
            tool=tool,
        )
    if suspect and suspect.outcome != "not_run":
        usual = row(database, "usual_result", UsualResult, tool=suspect.tool, time_ms=suspect.time_ms)
        alike = {"tool": suspect.tool, "outcome": suspect.outcome, "template": suspect.template}
        spread = row(database, "spread", Spread, **alike, service=session.service)
    return SessionReview(
        session=session,
        selected=selected,
        focus=exchanges[turn.trace_id],
        exchanges=[exchanges[trace_id] for trace_id in page],
        steps=_steps(database, session, selected, page),
        numbers=_numbers(database, session, turns, list(exchanges)),
        concerns=concerns,
        suspect=suspect,
        usual=usual,
        spread=spread,
        budgets=rows(database, "budgets", Budget, **whole),
        burn=rows(database, "burn", BurnPoint, **whole, most=_MOST_BURN_POINTS),
        elsewhere=row(database, "elsewhere", Elsewhere, trace_id=turn.trace_id),
    )


def _numbers(database: Database, session: Session, turns: dict[str, Turn], traces: list[str]) -> list[Number]:
    """In an answer with too many to show, those without a source come first."""
    numbers = []
    for trace_id, found in stored_numbers(database, session.session_id, traces).items():
        shown = [number for number in found if number.position < _LONGEST_TEXT]
        shown.sort(key=lambda number: number.source not in ("earlier_turn", "nowhere"))
        for number in sorted(shown[:_MOST_NUMBERS_PER_ANSWER], key=lambda number: number.position):
            source = turns.get(number.source_trace_id or "")
            numbers.append(Number(trace_id, source_turn=source.number if source else None, **structs.asdict(number)))
    return numbers


def _steps(database: Database, session: Session, selected: Place, page: list[str]) -> list[Step]:
    return rows(
        database,
        "steps",
        Step,
        session_id=session.session_id,
        trace_id=selected.trace_id,
        span_id=selected.span_id,
        traces=page,
        most=_STEPS_PER_PAGE,
        longest=_LONGEST_TEXT,
    )
