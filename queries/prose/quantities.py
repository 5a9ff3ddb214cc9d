"""Finds the quantities written with digits, and tells them from dates, times, ids and list markers."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache

import msgspec

from tracemelon.queries.prose.figures import FIGURE, Amount, read_figure
from tracemelon.queries.prose.vocabulary import UNITS, Phrases, fold

_CURRENCY_CODES = Phrases("numbers", "currency_codes")
_DATE_BEFORE = Phrases("numbers", "date_before")
_DATE_AFTER = Phrases("numbers", "date_after")
_YEAR_BEFORE = Phrases("numbers", "year_before")
_MAYBE_DAY_BEFORE = Phrases("numbers", "maybe_day_before")
_MAYBE_DAY_AFTER = Phrases("numbers", "maybe_day_after")
_MAYBE_LABEL_BEFORE = Phrases("numbers", "maybe_label_before")
_LABEL_BEFORE = Phrases("numbers", "label_before")
_LABEL_AFTER = Phrases("numbers", "label_after")

_CURRENCY_SIGNS = tuple("$€£¥₩₹")
_CONTEXT = 24
_FULL_WIDTH = re.compile("[０-９]")
_TO_HALF_WIDTH = str.maketrans("０１２３４５６７８９，．％＄￦：／－～", "0123456789,.%$₩:/-~")
_DIGIT = re.compile("[0-9]")
_REST_OF_CODE = re.compile(r"(?:[A-Za-z0-9_]|[-:/.+](?=[A-Za-z0-9]))*+")
_CODE_BEFORE = re.compile(r"(?:[A-Za-z_#@§\\]|[A-Za-z][-/.])\Z")
_CODE_AFTER = re.compile(r"[-:/][0-9]|_+[A-Za-z0-9]|@|\([a-z]\)|-[A-Z]{2}|-?[A-Za-z]{1,12}[0-9]|\.[a-z]{1,4}\b")
_PHONE = re.compile(
    r"(?<=\+)[0-9]{1,3}(?:[ .-]\(?[0-9]{1,4}\)?){2,5}(?<=[0-9]{3})|(?<=\()[0-9]{2,4}\) ?[0-9]{3,4}[ -][0-9]{4}"
    r"|[0-9]{3,4}-(?![0-9]{2}00)[0-9]{4}(?:-[0-9]+)*+|(?:0[0-9]{1,3}|[0-9]{4})(?: [0-9]{3,4}){2,3}"
    r"|[0-9]{4}\. ?[0-9]{1,2}\. ?[0-9]{1,2}"  # a Korean date has the same shape
)
_CALENDAR_FIGURE = re.compile(r"[0-9]{1,2}(?:\.[0-5][0-9])?|(?:19|20)[0-9]{2}")
_LIST_MARKER = re.compile(r"[0-9]{1,2}(?:\.[0-9]{1,2})*(?:[.)]\**\s+\S|\]|\ufe0f)")
_OPENS_AN_ITEM = re.compile(r"(?:(?:\A|\n)[\s>#*(-]*|[\[(])\Z")
_INLINE_MARKER = re.compile(r"(?<=[:,;] )[1-9]\) ")
_NAME_BEFORE = re.compile(r"[a-z,] [a-z]?[A-Z][A-Za-z]* \Z")
_PLURAL_AFTER = re.compile(r" (?:(?!of|in|on|to|for|and|with)[a-z]+ )?[a-z]{2,}[^\Wsuia]s\b")
_PERCENT = re.compile(r"[*_]{0,2} ?(?:%|percent|per cent|pct\b|퍼센트|프로(?![그젝필모세]))")
_EUROS = re.compile(r" ?(?:€|EUR\b|euro)")


class Quantity(msgspec.Struct, frozen=True):
    start: int
    end: int
    amount: Amount
    is_percent: bool = False
    is_certain: bool = True  # otherwise it may be a date or a label: good enough for a source, not for a claim
    other_readings: tuple[float, ...] = ()


class _Kind(Enum):
    QUANTITY = auto()
    DOUBTFUL = auto()
    OTHER = auto()


def written_quantities(text: str) -> Iterator[Quantity]:
    if not text.isascii() and _FULL_WIDTH.search(text):
        text = text.translate(_TO_HALF_WIDTH)
    position = 0
    while digit := _DIGIT.search(text, position):
        start = digit.start()
        if phone := _PHONE.match(text, start):
            position = phone.end()
        elif match := _figure_or_range().match(text, start):
            position = match.end()
            if _is_part_of_a_code(match):
                position = rest.end() if (rest := _REST_OF_CODE.match(text, position)) else position
            elif (kind := _kind_of(match)) is not _Kind.OTHER:
                yield from _read(match, kind is _Kind.QUANTITY)


@cache
def _figure_or_range() -> re.Pattern[str]:
    """Both ends of a range share their surroundings: "3-5 pm", "October 3 to 5", "3~5만 원"."""
    return re.compile(rf"(?P<first>{FIGURE})(?:(?P<joint>[-/]| ?[–~] ?| to )[$€£]?(?P<second>{FIGURE}))?")


def _is_part_of_a_code(match: re.Match[str]) -> bool:
    text, (start, end) = match.string, match.span()
    if _CODE_AFTER.match(text, end) or any(_is_zero_padded(figure) for figure in match.group("first", "second")):
        return True
    before, after = text[max(0, start - 5) : start], text[end : end + _CONTEXT]
    if _CODE_BEFORE.search(before) and not before.endswith((" _", " __")) and not _CURRENCY_CODES.end(fold(before)):
        return True
    return after[:1].isascii() and after[:1].isalpha() and not UNITS.begin(fold(after))


def _is_zero_padded(figure: str | None) -> bool:
    return figure is not None and figure[0] == "0" and figure[1:2].isdigit()


def _kind_of(match: re.Match[str]) -> _Kind:
    text, (start, end), figure = match.string, match.span(), match["first"]
    lead = text[max(0, start - _CONTEXT) : start]
    if lead.endswith(_CURRENCY_SIGNS) or _PERCENT.match(text, end):
        return _Kind.QUANTITY
    if _INLINE_MARKER.match(text, start) or (_LIST_MARKER.match(text, start) and _OPENS_AN_ITEM.search(lead)):
        return _Kind.DOUBTFUL if lead.endswith("[") else _Kind.OTHER
    before, after = fold(lead), fold(text[end : end + _CONTEXT].partition("\n")[0])
    if _LABEL_AFTER.begin(after):
        return _Kind.OTHER
    if _CALENDAR_FIGURE.fullmatch(figure) and (kind := _kind_if_date(figure, before, after)):
        return kind
    if UNITS.begin(after) or _CURRENCY_CODES.end(before):
        return _Kind.QUANTITY
    if "," not in figure and figure[-1].isdigit() and _LABEL_BEFORE.end(before):
        return _Kind.DOUBTFUL if figure[-3:-2] == "." or _PLURAL_AFTER.match(after) else _Kind.OTHER
    is_pair = figure.isdigit() and match["joint"] in ("/", "-")
    is_long = figure.isdigit() and len(figure) > 6
    may_be_name = (
        is_pair or is_long or _NAME_BEFORE.search(lead) or (figure.isdigit() and _MAYBE_LABEL_BEFORE.end(before))
    )
    return _Kind.DOUBTFUL if may_be_name and not _PLURAL_AFTER.match(after) else _Kind.QUANTITY


def _kind_if_date(figure: str, before: str, after: str) -> _Kind | None:
    """None when nothing around the figure speaks of the calendar or the clock."""
    is_year = len(figure) == 4 and figure.isdigit()
    if _DATE_AFTER.begin(after) or (is_year and after.startswith(" 년")):
        return _Kind.OTHER
    if after.startswith(" 일"):  # both a day of the month and a count of days
        if _DATE_BEFORE.end(before):
            return _Kind.DOUBTFUL if UNITS.begin(after) else _Kind.OTHER
        return _Kind.DOUBTFUL if _MAYBE_DAY_BEFORE.end(before) or _MAYBE_DAY_AFTER.begin(after) else None
    if UNITS.begin(after) or _CURRENCY_CODES.end(before):
        return None
    if _DATE_BEFORE.end(before):
        return _Kind.DOUBTFUL if _PLURAL_AFTER.match(after) else _Kind.OTHER
    if is_year:
        return _Kind.OTHER if _YEAR_BEFORE.end(before) else _Kind.DOUBTFUL
    return _Kind.DOUBTFUL if before.endswith(" at") and float(figure) <= 24 else None


def _read(match: re.Match[str], is_certain: bool) -> Iterator[Quantity]:
    text = match.string
    percent = _PERCENT.match(text, match.end())
    in_euros = text.endswith("€", 0, match.start()) or bool(_EUROS.match(text, match.end()))
    upper = read_figure(match["second"]) if match["second"] else None
    for name in ("first", "second") if match["second"] else ("first",):
        figure, (start, end) = match[name], match.span(name)
        amount = read_figure(figure, comma_is_decimal=in_euros)
        if amount is None:  # a row of comma-separated values, or a version
            cells = [cell.value for cell in map(read_figure, figure.split(",")) if cell]
            if cells:
                yield Quantity(start, end, Amount(cells[0], 1), is_certain=False, other_readings=tuple(cells))
            continue
        others = _other_readings(figure, text[start - 1 : start])
        if text.endswith((" .", "$."), 0, start) and figure.isdigit():
            start, amount = start - 1, amount.times(10.0 ** -len(figure))
        if upper and amount.scale == 1 and amount.value * upper.scale < upper.value:
            amount = amount.times(upper.scale)
        if text.endswith(_CURRENCY_SIGNS, 0, start):
            start -= 1
            if text[end : end + 1] == "m":  # after a currency sign, no metres or minutes
                end, amount = end + 1, amount.times(10**6)
        end += text.startswith("%", end)
        yield Quantity(start, end, amount, bool(percent), is_certain, others)


def _other_readings(figure: str, preceded_by: str) -> tuple[float, ...]:
    """1.250 in both conventions, and the cells of what may be a row: `pens,12,500` or `12 500`."""
    if figure.isdigit():
        return ()
    cells = figure.split(",") if preceded_by in (",", "[") or figure[-3:-2] == "," else figure.split(" ")
    readings = [read_figure(figure), read_figure(figure, comma_is_decimal=True)]
    if len(cells) > 1 and figure[-1].isdigit() and figure.isascii():
        readings += map(read_figure, cells)
    return tuple(reading.value for reading in readings if reading)
