"""The story of a review in plain sentences. It words what judging stored, and judges nothing itself."""

from collections.abc import Iterator

from tracemelon.queries.catalog import load_rules
from tracemelon.queries.review.elsewhere import whereabouts
from tracemelon.queries.review.model import Number, Place, Review, SessionReview, SuspectCall, TraceReview
from tracemelon.queries.review.origins import UNFOUNDED, origin
from tracemelon.queries.review.sentences import Count, Judged, Name, Part, Pointer, Quote, Statement, excerpt

_MOST_NUMBERS = 3
_SILENCES = {
    "budget": "Nothing: a budget stopped the run.",
    "interrupted": "Nothing: the user stopped the run.",
    "awaiting_approval": "Nothing yet: the run waits for an approval.",
    "error": "Nothing: the run ended in an error.",
    "no_answer": "Nothing: the run ended without an answer.",
    "incomplete": "The trace does not show the end of the run.",
}
_BLIND_SPOTS = {"model_calls": "model calls", "messages": "the model's messages", "results": "tool results"}

_PROBLEM_ADVICE = {
    "failed_call": "Fix the cause that the call names, and make sure that the user is told when it fails.",
    "partial_result": "Make sure that the answer says what is missing, or have the harness fetch the rest.",
    "unverified_call": "Record the tool's result, and have it report its own status in agent.tool.status.",
    "cut_off": "Raise the limit for output tokens, or ask for shorter answers.",
    "no_answer": "Have the harness end every run with a message for the user.",
    "crash": "Catch the exception in the harness, and end the run with a structured result.",
    "failed_model_call": "Retry transient errors with a back-off, and tell the user when the model stays unavailable.",
    "nothing_recorded": "Instrument the model calls and the tool calls of this service.",
}


def diagnose(review: Review) -> list[Statement]:
    found = _of_trace(review) if isinstance(review, TraceReview) else _of_session(review)
    return [*found, *whereabouts(review.elsewhere)]


def headline(review: Review) -> list[Part]:
    if isinstance(review, TraceReview):
        return ["This trace is no agent session, so it has no verdict."]
    if review.focus.verdict == "healthy" and review.deciding:
        return ["No failure shows, but a rule was broken. ", Judged(review.deciding.sentence)]
    if review.focus.verdict == "healthy" and _blind_spots(review):
        return ["No failure shows, but too little was recorded to tell whether the answer is right."]
    return [Judged(review.focus.reason)]


def other_concerns(review: SessionReview) -> list[Statement]:
    """What else went wrong in the session, besides what the diagnosis tells."""
    advice = {rule.name: rule.advice for rule in load_rules()}
    told = (review.suspect.trace_id, review.suspect.span_id, review.suspect.tool) if review.suspect else None
    statements = []
    for concern in review.concerns:
        is_the_suspect = concern.kind not in advice and (concern.trace_id, concern.span_id, concern.tool) == told
        if concern is review.deciding or (is_the_suspect and concern.times == 1):
            continue
        place = Place(concern.trace_id, concern.span_id)
        where = f"Turn {concern.turn}" + (f", {concern.times:,} times" if concern.times > 1 else "")
        parts: list[Part] = [Pointer(where, place), ": ", Judged(concern.sentence)]
        if concern.kind in advice:
            parts.append(f" {advice[concern.kind]}")
        statements.append(Statement(outcome_label(concern.kind), parts))
    if review.concerns and (unlisted := review.concerns[0].total - len(review.concerns)):
        statements.append(Statement("And", [f"{unlisted:,} more, in the conversation."]))
    return statements


def outcome_label(kind: str) -> str:
    """For a rule, a kind of problem, or a call's outcome."""
    titles = {rule.name: rule.title for rule in load_rules()} | {"ok": "OK"}
    return titles.get(kind) or kind.replace("_", " ").capitalize()


def _of_trace(review: TraceReview) -> Iterator[Statement]:
    trace = review.trace
    yield Statement("Why", ["It holds no model call, tool call or conversation id."])
    if (red := trace.first_red) is None:
        yield Statement("The spans", [Count(trace.red_spans, "red span"), "."] if trace.red_spans else ["None is red."])
        return
    first = Name(excerpt(red.name or red.span_id), Place(trace.trace_id, red.span_id))
    message: list[Part] = [": ", Quote(excerpt(red.message))] if red.message else ["."]
    yield Statement("The spans", [Count(trace.red_spans, "red span"), ". The first to end was ", first, *message])


def _of_session(review: SessionReview) -> Iterator[Statement]:
    turn, numbers = review.focus, review.numbers_of(review.focus)
    if turn.question:
        yield Statement("The user asked", [Quote(excerpt(turn.question, 300))])
    silence = _SILENCES.get(turn.stop_reason, "The answer's text was not recorded.")
    yield Statement("The user was told", [Quote(turn.answer, tuple(numbers)) if turn.answer else silence])
    if call := review.suspect:
        yield Statement("The call", _what_happened(call))
        if call.outcome != "not_run" or call.result:
            yield Statement("The model was handed", _what_was_handed(call, review.session.lacks))
    quoted = set()
    for number in _doubtful_first(numbers)[:_MOST_NUMBERS]:
        yield Statement("The number", origin(number, quoting=number.source_text not in quoted))
        quoted.add(number.source_text)
    yield Statement("How sure", [_how_sure(review)])
    if advice := _advice(review):
        yield Statement("What to do", [advice])


def _doubtful_first(numbers: list[Number]) -> list[Number]:
    """Each once. If some are unfounded, only those."""
    distinct = list({number.text: number for number in numbers}.values())
    return [number for number in distinct if number.source in UNFOUNDED and number.is_assertion] or distinct


def _what_happened(call: SuspectCall) -> list[Part]:
    tool = Name(call.tool or "an unnamed tool", Place(call.trace_id, call.span_id))
    if call.outcome == "not_run":
        return [tool, " was asked for, and did not run."]
    colour = ", and its span is red" if call.is_red else ", and its span stayed green" if call.has_span else ""
    if call.outcome == "unverified":
        return [tool, f" came back empty{colour}." if call.is_empty else " ran, but its result was not recorded."]
    happened = "failed" if call.outcome == "error" else "returned only part of its result"
    later = " before a later call worked" if call.recovered else ""
    return [tool, f" {happened}{later}{colour}: ", Name(excerpt(call.evidence or "no cause recorded"))]


def _what_was_handed(call: SuspectCall, lacks: list[str]) -> list[Part]:
    text = call.result if call.handed is None else call.handed
    if text is None:
        return ["Not recorded." if call.model_went_on else "Nothing: no model call followed."]
    shown: Part = Name(excerpt(text)) if text.strip() else "an empty text"
    if call.handed is not None:
        return [shown, ", which is not what the tool returned."]
    if "messages" in lacks:
        return ["Not recorded. The tool itself returned ", shown]
    if call.has_span and not call.model_went_on:
        return ["Nothing, as no model call followed. The tool itself returned ", shown]
    return [shown, ", with no hint of an error." if call.is_empty else ""]


def _how_sure(review: SessionReview) -> str:
    kind, call = review.deciding.kind if review.deciding else None, review.suspect
    if kind in ("stale_value", "unsupported_value"):
        doubt = " An empty result can also be a true zero." if call and call.outcome == "unverified" else ""
        return f"Likely. No result of this turn backs the number, but a trace cannot show the true one.{doubt}"
    if kind == "false_success":
        return "Likely. The call's fate is recorded; that the answer speaks of this call is read from its wording."
    if kind == "unverified_call" and call and call.is_empty:
        return "Cannot tell. A true zero and a swallowed error look the same from outside."
    if review.focus.verdict == "unverified":
        return "Cannot tell. Too little was recorded to say whether it worked."
    if review.focus.verdict == "healthy" and kind is None:
        return _how_sure_of_health(review)
    if call and kind in ("failed_call", "partial_result", "recovered_call"):
        if call.contract_status:
            return "Certain. The tool reported it."
        if not call.is_red:
            return "Likely. The tool reports no status, so this is read from its result and the requests inside it."
    return "Certain. The trace records it."


def _how_sure_of_health(review: SessionReview) -> str:
    if unseen := _blind_spots(review):
        return f"Cannot tell. The answer was not checked, because these were not recorded: {unseen}."
    if any(number.source in UNFOUNDED and number.is_assertion for number in review.numbers_of(review.focus)):
        return "No call failed or came back empty, so no rule fires. Still, no result backs the number: check it."
    return "No call or answer shows a failure. A trace cannot show whether a tool's own data was right."


def _blind_spots(review: SessionReview) -> str:
    return ", ".join(words for lack, words in _BLIND_SPOTS.items() if lack in review.session.lacks)


def _advice(review: SessionReview) -> str | None:
    concern = review.deciding
    if concern is None:
        return "Turn on the recording of content in the instrumentation." if _blind_spots(review) else None
    if concern.kind == "failed_call" and concern.verdict == "silent_failure":
        return _PROBLEM_ADVICE[concern.kind] + " Mark its span as failed, so that alerts can see it."
    return next((rule.advice for rule in load_rules() if rule.name == concern.kind), _PROBLEM_ADVICE.get(concern.kind))
