"""Finds the quantities written in words: "twelve days", "열두 개", "삼백만 원"."""

import re
from collections.abc import Iterator
from functools import cache

from tracemelon.queries.prose.figures import ENGLISH_SCALES, Amount, read_figure
from tracemelon.queries.prose.quantities import Quantity
from tracemelon.queries.prose.vocabulary import UNITS, Phrases, english_words, fold, vocabulary

_COUNTED_THINGS = Phrases("numbers", "counted_things")
_SINO_KOREAN_DIGITS = str.maketrans("일이삼사오육칠팔구", "123456789")
_WORD = re.compile("[a-z]+")


def spelled_quantities(text: str) -> Iterator[Quantity]:
    if not _english_number_words().isdisjoint(english_words(text)):
        yield from _english(text)
    if not text.isascii():
        yield from _korean(text)


def _english(text: str) -> Iterator[Quantity]:
    for match in _english_number().finditer(text):
        amount = _read_english(match[0].lower())
        after = fold(text[match.end() : match.end() + 32])
        # "One moment" and "two ways" are manners of speaking.
        is_certain = amount.value > 1 and (UNITS.begin(after) or _COUNTED_THINGS.begin(after))
        yield Quantity(*match.span(), amount, after.startswith((" percent", " per cent")), is_certain)


def _read_english(words: str) -> Amount:
    values = vocabulary("numbers")["english"]
    total = group = 0.0
    place = 1.0
    for word in _WORD.findall(words):
        if word in values:
            group, place = group + values[word], 1
        elif word == "dozen":
            group = (group or 1) * 12
        elif word == "half":
            group, place = group + 0.5, 0.1
        elif word == "hundred":
            group, place = (group or 1) * 100, 100
        elif word in ENGLISH_SCALES:
            place = ENGLISH_SCALES[word]
            total, group = total + (group or 1) * place, 0
    return Amount(total + group, place)


def _korean(text: str) -> Iterator[Quantity]:
    words = vocabulary("numbers")["korean"]
    for match in _korean_number().finditer(" " + text):
        if match["sino"]:
            amount = read_figure(match["sino"].translate(_SINO_KOREAN_DIGITS))
        elif match["days"]:
            amount = Amount(float(words["days"][match["days"]]), 1)
        else:
            amount = Amount(float(words["tens"].get(match["tens"], 0) + words["ones"].get(match["ones"], 0)), 1)
        follows_digits = text[max(0, match.start() - 2)].isdigit()  # the end of "320 만 원"
        if amount and amount.value and not (match["sino"] and follows_digits):
            yield Quantity(match.start(), match.end() - 1, amount, is_certain=amount.value > 1)


@cache
def _english_number_words() -> frozenset[bytes]:
    return frozenset(word.encode() for word in (*vocabulary("numbers")["english"], *ENGLISH_SCALES, "dozen"))


@cache
def _english_number() -> re.Pattern[str]:
    values = vocabulary("numbers")["english"]
    tens = "|".join(word for word, value in values.items() if value >= 20)
    ones = "|".join(word for word, value in values.items() if value < 10)
    small = rf"(?:(?:{tens})[ -](?:{ones})|{'|'.join(values)})\b"
    scale = rf" (?:{'|'.join(ENGLISH_SCALES)}|dozen)\b"
    number = rf"\b(?:{small}|a(?={scale}))(?:{scale}(?:(?: and)? {small})?){{0,6}}(?: and a half)?"
    return re.compile(number, re.IGNORECASE | re.ASCII)


@cache
def _korean_number() -> re.Pattern[str]:
    words = vocabulary("numbers")["korean"]
    tens, ones, days, counters = ("|".join(words[name]) for name in ("tens", "ones", "days", "counters"))
    initials = "".join({word[0] for name in ("tens", "ones", "days") for word in words[name]})
    native = (
        rf"(?P<tens>{tens})?(?P<ones>{ones})?(?<=[가-힣])(?= (?:{counters})(?:[^가-힣]|[이가을를은는의입만도과와씩]))"
    )
    sino = r"(?P<sino>(?:[일이삼사오육칠팔구]?[십백천만억]){1,8})(?= ?원(?![하래인칙]))"
    return re.compile(rf" (?=[{initials}일이삼사오육칠팔구십백천만])(?:{sino}|(?P<days>{days})|{native})")
