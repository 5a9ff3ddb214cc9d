"""The numbers that an answer states, and whether it states them as facts."""

import msgspec

from tracemelon.queries.prose.quantities import Quantity, written_quantities
from tracemelon.queries.prose.sentences import (
    first_clause,
    last_clause,
    sentence_around,
    without_addresses,
    without_code,
)
from tracemelon.queries.prose.spelled import spelled_quantities
from tracemelon.queries.prose.vocabulary import UNITS, Phrases, fold

_ROUGHLY_BEFORE = Phrases("stance", "roughly_before")
_ROUGHLY_AFTER = Phrases("stance", "roughly_after")
_ASIDE_JUST_BEFORE = Phrases("stance", "aside_just_before")
_ASIDE_JUST_AFTER = Phrases("stance", "aside_just_after")
_ASIDE_EARLIER_IN_CLAUSE = Phrases("stance", "aside_earlier_in_clause")
_ASIDE_LATER_IN_CLAUSE = Phrases("stance", "aside_later_in_clause")
_ADMISSION = Phrases("stance", "admission")
_STATED_BEFORE = Phrases("stance", "stated_before")
_STATED_AFTER = Phrases("stance", "stated_after")
_WAITING_TIME = Phrases("stance", "waiting_time")
_HEDGE = Phrases("stance", "hedge")
_DISCLAIMER = Phrases("stance", "disclaimer")
_TROUBLE = Phrases("stance", "trouble")

_HTTP_ERRORS = frozenset(map(str, (*range(400, 432), 451, *range(500, 512), *range(520, 530))))
_WIDEST_ROUNDING = 0.1  # "about 1,000" does not cover 1,400
_NEARBY = 40


class Claim(msgspec.Struct, frozen=True):
    text: str  # as written
    position: int  # of `text` in the answer, in characters
    value: float  # unsigned
    tolerance: float  # a source this close rounds to it
    is_percent: bool
    is_assertion: bool  # False for an error code, advice, a promise, an example, a question or a hedged value
    followed_by: str  # the next few words, folded: its unit, if it has one


def claims_in(answer: str) -> list[Claim]:
    """In reading order. Zero, dates, times, ids, versions, list markers, addresses and code are no claims."""
    prose, claimed = without_addresses(without_code(answer)), claimed_quantities(answer)
    admits_failure = bool(claimed) and _ADMISSION.occur_in(fold(prose))
    return [_claim(prose, quantity, admits_failure) for quantity in claimed]


def claimed_quantities(answer: str) -> list[Quantity]:
    """The claims' values, without the slower reading of how each is stated."""
    prose = without_addresses(without_code(answer))
    quantities = sorted((*written_quantities(prose), *spelled_quantities(prose)), key=lambda found: found.start)
    return [quantity for quantity in quantities if quantity.is_certain and quantity.amount.value]


def _claim(prose: str, quantity: Quantity, admits_failure: bool) -> Claim:
    text = prose[quantity.start : quantity.end]
    first, last = sentence_around(prose, quantity.start, quantity.end)
    before, after = fold(prose[first : quantity.start]), fold(prose[quantity.end : last])
    is_aside = (
        (admits_failure and not _is_stated_outright(before, after))
        or _is_aside(before, after)
        or (text in _HTTP_ERRORS and not UNITS.begin(after) and _TROUBLE.occur_in(before + after))
        or _DISCLAIMER.occur_in(fold(prose[first : sentence_around(prose, last, last)[1]]))
    )
    is_rough = _ROUGHLY_BEFORE.end(before[-_NEARBY:]) or _ROUGHLY_AFTER.begin(after)
    tolerance = max(quantity.amount.place / 2, _rounding(quantity.amount.value) if is_rough else 0)
    return Claim(
        text, quantity.start, quantity.amount.value, tolerance, quantity.is_percent, not is_aside, after[:_NEARBY]
    )


def _is_stated_outright(before: str, after: str) -> bool:
    """An apology has endless ways to mention a number, so within one only the plain forms of statement count."""
    return (_STATED_BEFORE.end(before) or _STATED_AFTER.begin(after)) and not _WAITING_TIME.begin(after)


def _is_aside(before: str, after: str) -> bool:
    """English marks advice, promises and conditions ahead of the number; Korean does at the end of the clause."""
    rest_of_clause = first_clause(after)
    return (
        rest_of_clause.endswith(("?", "？"))
        or _ASIDE_JUST_BEFORE.end(before[-_NEARBY:])
        or _ASIDE_JUST_AFTER.begin(after)
        or _ASIDE_EARLIER_IN_CLAUSE.occur_in(last_clause(before))
        or _ASIDE_LATER_IN_CLAUSE.occur_in(rest_of_clause)
        or _HEDGE.occur_in(before + after)
    )


def _rounding(value: float) -> float:
    """Half the place of the last digit that is not zero: 50 for 1,200."""
    digits = str(int(value)) if value.is_integer() else ""
    return min(10.0 ** (len(digits) - len(digits.rstrip("0"))) / 2, value * _WIDEST_ROUNDING) if digits else 0
