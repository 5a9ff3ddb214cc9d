"""The value of a number written with digits: 1,250.00, 1.250,00, 1.2 million, 3억 2천만."""

import re
from typing import NamedTuple

SMALL_KOREAN_SCALES = {"십": 10, "백": 100, "천": 1000}
LARGE_KOREAN_SCALES = {"만": 10**4, "억": 10**8, "조": 10**12}
ENGLISH_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SCALES = ENGLISH_SCALES | {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}
_LONGEST_FIGURE = 30

_DIGITS = r"(?:[0-9]{1,3}(?:[ \u00a0\u202f'][0-9]{3}(?![0-9])){1,5}+|[0-9]++)(?:[.,][0-9]++)*+"
# 조 is also an article of law, and a 만 after a space may begin another word.
_KOREAN_SCALE = r"(?:[십백천][만억]?|[만억]|조(?= ?(?:원|달러|[0-9,]{1,5}[천억]))| [십백천]?[만억](?= ?원))"
_KOREAN_REST = rf"(?: ?[0-9][0-9,]{{0,4}}{_KOREAN_SCALE}){{0,8}}(?: ?[0-9][0-9,]{{0,4}}(?= ?원)|[0-9]{{1,4}})?"
_ENGLISH_SCALE = rf"(?: ?(?i:{'|'.join(ENGLISH_SCALES)})|[kKMB]|[mb]n)(?![A-Za-z0-9])"
FIGURE = rf"{_DIGITS}(?:{_KOREAN_SCALE}{_KOREAN_REST}|{_ENGLISH_SCALE})?"

_GROUPING = re.compile(r"[ \u00a0\u202f']")
_PIECES = re.compile(r"[0-9][0-9.,]*|[a-z]+|[가-힣]")
_POINT_DECIMAL = re.compile(r"([0-9]*|[1-9][0-9]{0,2}(?:,[0-9]{2,3})*,[0-9]{3})(?:\.([0-9]+))?")
_COMMA_DECIMAL = re.compile(r"([0-9]+|[1-9][0-9]{0,2}(?:\.[0-9]{3})+)(?:,([0-9]{1,3}))?")


class Amount(NamedTuple):
    value: float
    place: float  # the worth of the last written digit
    scale: float = 1  # what its words multiply it by

    def times(self, scale: float) -> "Amount":
        return Amount(round(self.value * scale, 9), self.place * scale, scale)


def read_figure(figure: str, *, comma_is_decimal: bool = False) -> Amount | None:
    """None for what no convention writes, such as 1.2.3. `comma_is_decimal` settles 1.250, which both do."""
    if len(figure) > _LONGEST_FIGURE:
        return None
    if figure.isdigit():
        return Amount(float(figure), 1)
    total = group = pending = 0.0
    place = scale = 1.0
    for piece in _PIECES.findall(_GROUPING.sub("", figure).lower()):
        if piece in SMALL_KOREAN_SCALES:
            factor = SMALL_KOREAN_SCALES[piece]
            group, pending = group + (pending or 1) * factor, 0
        elif factor := LARGE_KOREAN_SCALES.get(piece) or _SCALES.get(piece, 0):
            total, group, pending = total + (group + pending if group or pending else piece in "만억") * factor, 0, 0
        elif digits := _read_digits(piece, comma_is_decimal):
            pending, place, scale = digits
            continue
        else:
            return None
        place, scale = place * factor, scale * factor
    return Amount(round(total + group + pending, 9), place, scale)


def _read_digits(digits: str, comma_is_decimal: bool) -> Amount | None:
    point, comma = _POINT_DECIMAL.fullmatch(digits), _COMMA_DECIMAL.fullmatch(digits)
    match = (comma or point) if comma_is_decimal and "." in digits else (point or comma)
    if not match:
        return None
    whole, fraction = match[1].replace(",", "").replace(".", ""), match[2] or ""
    return Amount(float(f"{whole}.{fraction}"), 10.0 ** -len(fraction))
