"""Looks for each number of an answer in its sources, the most trustworthy first."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from msgspec.structs import replace

from tracemelon.queries.normal_form.values import decoded
from tracemelon.queries.prose import Claim, claimed_quantities, claims_in, has_field_with, numbers_in, numbers_of_result
from tracemelon.queries.sourcing.arithmetic import rounds_to, total_of, working_for
from tracemelon.queries.sourcing.model import Passage, Source, SourcedNumber, Turn
from tracemelon.queries.sourcing.passages import Passages, Prompt

_STATED_SOURCES: tuple[Source, ...] = ("tool_result", "question", "system_prompt", "earlier_result")
_OPERAND_SOURCES: tuple[Source, ...] = ("tool_result", "question", "earlier_result")
_UNEXPLAINED: tuple[Source, ...] = ("earlier_turn", "nowhere", "unknown")
_NEAREST_SHOWN = 6
_TOO_EXACT_FOR_CHANCE = 1e-4
_LONGEST_QUOTE = 2000


def source_numbers(turn: Turn, earlier: Sequence[Turn], prompt: Prompt) -> list[SourcedNumber]:
    """`earlier` is the session's turns before this one, oldest first. `prompt` is read only when it is needed."""
    claims = claims_in(turn.answer or "")
    passages = Passages(turn, earlier, prompt)
    in_answer = {claim.value for claim in claims}
    numbers = [_sourced(claim, passages, in_answer) for claim in claims]
    for place, claim in enumerate(claims):
        if numbers[place].source in _UNEXPLAINED:
            numbers[place] = _from_shown_work(claim, numbers, place, passages)
    return numbers


def is_plainly_sourced(answer: str, results: Sequence[str | None]) -> bool:
    """A quick look that settles most answers: each of its numbers is the value of a field in one of these results."""
    return all(
        any(result and has_field_with(result, quantity.amount.value) for result in results)
        for quantity in claimed_quantities(answer)
    )


def _sourced(claim: Claim, passages: Passages, in_answer: set[float]) -> SourcedNumber:
    def found(source: Source, passage: Passage, text: str | None = None) -> SourcedNumber:
        quote = text or _around(passage.text, claim.text)
        where = passage.trace_id, passage.span_id, passage.tool
        return SourcedNumber(claim.text, claim.position, claim.value, claim.is_assertion, source, quote, *where)

    likeliest_first = sorted(passages.own_results(), key=lambda passage: claim.text not in passage.text)
    if passage := _stating(claim, likeliest_first):
        return found("tool_result", passage)
    for source in _STATED_SOURCES:
        if passage := _stating(claim, passages.of(source)):
            return found(source, passage)

    operands = list({passage.text: passage for source in _OPERAND_SOURCES for passage in passages.of(source)}.values())
    for passage in operands:
        if any(rounds_to(number, claim) for number in _numbers(passage.text, passage.is_data)[1]):
            return found("computed", passage)
    if worked := working_for(claim, ((it, _numbers(it.text, it.is_data)[0]) for it in operands), in_answer):
        return found("computed", *worked)
    if passage := _stating(claim, passages.of("arguments")):
        return found("arguments", passage)

    if not passages.are_complete:
        return SourcedNumber(claim.text, claim.position, claim.value, claim.is_assertion, "unknown")
    if passage := _stating(claim, passages.of("earlier_turn")):
        return found("earlier_turn", passage)
    return SourcedNumber(claim.text, claim.position, claim.value, claim.is_assertion, "nowhere")


def _from_shown_work(claim: Claim, numbers: list[SourcedNumber], place: int, passages: Passages) -> SourcedNumber:
    """A longer sum counts where the answer shows its steps: the explained numbers around this one give it."""
    nearby = numbers[max(0, place - _NEAREST_SHOWN) : place + _NEAREST_SHOWN]
    shown = [number for number in nearby if number.source not in _UNEXPLAINED]
    if not shown:
        return numbers[place]
    values = list({number.value for number in shown})
    operands = [(Passage("computed", "", "", None), values)]
    if claim.tolerance < claim.value * _TOO_EXACT_FOR_CHANCE:  # such as a tax, whose rate the answer leaves out
        operands += [(it, _numbers(it.text, it.is_data)[0]) for it in passages.own_results()]
    worked = working_for(claim, operands, values)
    above = [number.value for number in shown if number.position < claim.position]
    working = worked[1] if worked else total_of(claim, above)
    if working is None:
        return numbers[place]
    own = {"text": claim.text, "position": claim.position, "value": claim.value, "is_assertion": claim.is_assertion}
    return replace(shown[0], **own, source="computed", source_text=working)


def _stating(claim: Claim, passages: Iterable[Passage]) -> Passage | None:
    for passage in passages:
        if any(rounds_to(number, claim) for number in _numbers(passage.text, passage.is_data)[0]):
            return passage
    return None


@lru_cache(maxsize=1024)
def _numbers(text: str, is_data: bool) -> tuple[list[float], list[float]]:
    """Those that it states, and its counts and sums."""
    return numbers_of_result(decoded(text)) if is_data else (numbers_in(text), [])


def _around(text: str, number: str) -> str:
    start = max(0, text.find(number) - _LONGEST_QUOTE // 2) if len(text) > _LONGEST_QUOTE else 0
    return text[start : start + _LONGEST_QUOTE]
