"""One step of arithmetic on two numbers. Over everything in sight it would explain anything, so it is kept narrow."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import combinations, islice
from typing import Any

from tracemelon.queries.prose import Claim
from tracemelon.queries.prose.vocabulary import vocabulary
from tracemelon.queries.sourcing.model import Passage

_MOST_PER_PASSAGE = 12
_MOST_OPERANDS = 24
_SMALL = 32  # whole numbers below this meet by chance
_MINUTES_NEXT = re.compile(r"[0-9] ?(?:m|분)")


def rounds_to(value: float, claim: Claim) -> bool:
    """Also as a fraction that the claim writes as a percentage."""
    return abs(value - claim.value) <= claim.tolerance or (
        claim.is_percent and abs(value * 100 - claim.value) <= claim.tolerance
    )


def working_for(
    claim: Claim, sources: Iterable[tuple[Passage, list[float]]], in_answer: Collection[float]
) -> tuple[Passage, str] | None:
    """The passage of the larger operand, and the sum as a person would write it."""
    short = ((passage, numbers) for passage, numbers in sources if len(numbers) <= _MOST_PER_PASSAGE)
    operands = ((number, passage) for passage, numbers in short for number in numbers)
    ordered = sorted(islice(operands, _MOST_OPERANDS), key=lambda operand: -operand[0])
    if conversion := _conversion_for(claim):
        for number, passage in ordered:
            if any(rounds_to(value, claim) for value in _converted(number, conversion, claim)):
                return passage, f"{number:,.10g} in another unit"
    is_small = claim.value < _SMALL and claim.tolerance >= 0.5 and not claim.is_percent
    for (larger, passage), (smaller, other) in combinations(ordered, 2):
        shows_its_work = larger in in_answer and smaller in in_answer
        for value, working in _steps(larger, smaller, claim, is_small and not shows_its_work, passage is other):
            if rounds_to(value, claim):
                return passage, working.format(f"{larger:,.10g}", f"{smaller:,.10g}")
    return None


def total_of(claim: Claim, above: list[float]) -> str | None:
    """The sum of the last few numbers before the claim, as at the foot of a bill."""
    for count in range(3, min(len(above), _MOST_PER_PASSAGE) + 1):
        if rounds_to(sum(above[-count:]), claim):
            return " + ".join(f"{number:,.10g}" for number in above[-count:])
    return None


def _conversion_for(claim: Claim) -> dict[str, Any] | None:
    conversions = vocabulary("numbers")["conversions"]
    return next((it for it in conversions if re.match(rf" (?:{it['unit']})(?![a-z])", claim.followed_by)), None)


def _converted(number: float, conversion: dict[str, Any], claim: Claim) -> Iterator[float]:
    yield from (number / per + conversion.get("plus", 0) for per in conversion["per"])
    if "rest" in conversion:
        yield number % conversion["rest"]
    elif _MINUTES_NEXT.search(claim.followed_by):  # the 2 of "2 hours 50 minutes" is rounded down
        yield from (number // per for per in conversion["per"])


def _steps(
    larger: float, smaller: float, claim: Claim, could_be_chance: bool, from_one_passage: bool
) -> Iterator[tuple[float, str]]:
    if claim.is_percent:
        yield smaller / larger, "{1} ÷ {0}"
        if from_one_passage:
            yield (larger - smaller) / smaller, "({0} − {1}) ÷ {1}"
            yield (larger - smaller) / larger, "({0} − {1}) ÷ {0}"
    if could_be_chance and not from_one_passage:
        return
    yield larger + smaller, "{0} + {1}"
    yield larger - smaller, "{0} − {1}"
    if not could_be_chance:
        yield larger * smaller, "{0} × {1}"
        if from_one_passage and smaller.is_integer() and smaller < _SMALL:
            yield larger / smaller, "{0} ÷ {1}"
        if abs(larger * smaller / 100 - claim.value) < 0.01:
            yield claim.value, "{1}% of {0}"
