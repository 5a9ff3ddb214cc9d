"""The numbers that an answer may have taken from a message or a tool's result."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, Literal

import msgspec

from tracemelon.queries.prose.quantities import written_quantities
from tracemelon.queries.prose.sentences import without_addresses
from tracemelon.queries.prose.spelled import spelled_quantities
from tracemelon.queries.prose.vocabulary import vocabulary, words_of_name

MAX_VALUES = 20_000  # of one result, outermost first, so that totals beside a long list are always read
MAX_CHARACTERS = 200_000  # of all its strings together
_MAX_COLUMNS = 50
_MAX_CATEGORIES = 12
_MAX_PARTS = 8  # of an object whose fields may be the parts of one sum
_LARGEST_NUMBER = 1e18

_Role = Literal["identifier", "moment", "price", "quantity", "deduction", "cents", "plain"]
_FACTORS = ("price", "quantity", "cents")


def numbers_in(text: str) -> list[float]:
    """Distinct and unsigned, with every reading of an ambiguous spelling. Pasted code is a source too."""
    text = without_addresses(text)
    quantities = (*written_quantities(text), *spelled_quantities(text))
    return _distinct(value for found in quantities for value in (found.amount.value, *found.other_readings))


def numbers_of_result(value: Any) -> tuple[list[float], list[float]]:
    """The numbers that a decoded result states, and those that one step of plain arithmetic gives."""
    stated: list[float] = []
    computed: list[float] = []
    waiting: deque[tuple[str, Any]] = deque([("", value)])
    values_left, characters_left = MAX_VALUES, MAX_CHARACTERS
    while waiting:
        key, item = waiting.popleft()
        if isinstance(item, dict | list):
            children = _children(key, item, values_left)
            values_left -= len(children)
            waiting += children
            computed += _from_list(item, len(children)) if isinstance(item, list) else _from_object(dict(children))
        elif (number := _number(key, item)) is not None:
            stated.append(number)
            computed += _in_whole_units(key, number)
        elif isinstance(item, str) and _role(key) != "identifier":
            text = item[:characters_left]
            characters_left -= len(text)
            if nested := _nested_json(text):
                waiting.append((key, nested))
            else:
                stated += numbers_in(text)
                computed += _line_counts(text)
    stated = _distinct(stated)
    known = set(stated)
    return stated, [number for number in _distinct(computed) if number not in known]


def has_field_with(compact_json: str, number: float) -> bool:
    """Whether `numbers_of_result` would find that number as a field's value. Quick, and it may miss one."""
    written = f'":{number:.15g}'
    at = compact_json.find(written)
    end = at + len(written)
    if at < 0 or compact_json[end : end + 1] not in (",", "}"):
        return False
    return _number(compact_json[compact_json.rfind('"', 0, at) + 1 : at], number) is not None


def _children(key: str, container: dict[str, Any] | list[Any], limit: int) -> list[tuple[str, Any]]:
    pairs = container.items() if isinstance(container, dict) else ((key, item) for item in container)
    return [pair for _, pair in zip(range(limit), pairs, strict=False)]


def _from_list(items: list[Any], readable: int) -> Iterator[float]:
    """Its length, and for each column the sum and mean, or the count of each category."""
    yield len(items)
    if not 1 < len(items) <= readable:
        return
    columns: defaultdict[str, list[float]] = defaultdict(list)
    categories: defaultdict[str, Counter[str | bool]] = defaultdict(Counter)
    for row in items:
        for key, cell in _cells(row):
            if (number := _number(key, cell)) is not None:
                columns[key].append(number)
            elif isinstance(cell, str | bool):
                categories[key][cell] += 1
        if isinstance(row, dict) and (total := _line_total(row)):
            columns["price times quantity"].append(total)
    for key, column in columns.items():
        total = math.fsum(column)
        yield from (total, total / len(column), *_in_whole_units(key, total))
    for counts in categories.values():
        if len(counts) <= _MAX_CATEGORIES and (len(counts) < counts.total() or len(counts) == 2):
            yield from counts.values()


def _cells(row: Any) -> list[tuple[str, Any]]:
    if isinstance(row, list):
        return [(str(column), cell) for column, cell in enumerate(row[:_MAX_COLUMNS])]
    if not isinstance(row, dict):
        return [("", row)]
    cells = _children("", row, _MAX_COLUMNS)
    inner = ((key, _children("", cell, _MAX_COLUMNS)) for key, cell in cells if isinstance(cell, dict))
    return cells + [(f"{key}.{name}", cell) for key, fields in inner for name, cell in fields]


def _from_object(fields: dict[str, Any]) -> Iterator[float]:
    if total := _line_total(fields):
        yield total
    if 2 < len(fields) <= _MAX_PARTS:
        parts = [(_role(key), _number(key, field) or 0) for key, field in fields.items()]
        extras = [(role, part) for role, part in parts if not total or role not in _FACTORS]
        yield total + math.fsum(-abs(part) if role == "deduction" else part for role, part in extras)
    if len(fields) > 1 and all(isinstance(field, dict) for field in fields.values()):  # rows, keyed by their id
        yield from _from_list(list(fields.values()), len(fields))


def _line_total(row: dict[str, Any]) -> float:
    factors = {_role(key): _number(key, cell) for key, cell in row.items() if _role(key) in _FACTORS}
    return (factors.get("price") or (factors.get("cents") or 0) / 100) * (factors.get("quantity") or 0)


def _in_whole_units(key: str, number: float) -> list[float]:
    """Payment systems give a plain `amount` in cents too."""
    may_be_cents = _role(key) == "cents" or (key.startswith("amount") and number >= 100 and number.is_integer())
    return [number / 100] if may_be_cents else []


def _line_counts(text: str) -> list[float]:
    """With and without a heading line."""
    lines = sum(1 for line in text.split("\n") if line.strip()) if "\n" in text else 0
    return [lines, lines - 1] if lines > 1 else []


def _nested_json(text: str) -> Any:
    if not text.startswith(("{", "[")):
        return None
    try:
        return msgspec.json.decode(text)
    except (ValueError, RecursionError):
        return None


def _number(key: str, cell: Any) -> float | None:
    """A field's signed value, unless it is an id or a moment. Decimals often travel as strings."""
    if isinstance(cell, str) and len(cell) < 20 and cell.removeprefix("-").replace(".", "", 1).isdecimal():
        if cell[0] == "0" and cell[1:2].isdigit():
            return None
        cell = float(cell)
    if isinstance(cell, bool) or not isinstance(cell, int | float) or not abs(cell) < _LARGEST_NUMBER:
        return None
    role = _role(key)
    is_moment = role == "moment" and (cell > 1e7 or 1900 <= cell < 2100)  # `response_time` holds a quantity
    return None if role == "identifier" or is_moment else float(cell)


@lru_cache(maxsize=4096)
def _role(key: str) -> _Role:
    """What a field holds, by the last word of its name."""
    words = words_of_name(key[-80:])
    if not words or words[:2] == ["number", "of"]:
        return "plain"
    roles: dict[_Role, list[str]] = vocabulary("numbers")["fields"]
    return next((role for role, names in roles.items() if words[-1] in names or "_".join(words[-2:]) in names), "plain")


def _distinct(numbers: Iterable[float]) -> list[float]:
    rounded = dict.fromkeys([round(abs(float(number)), 9) for number in numbers])  # 0.1 + 0.2 is 0.3
    return [number for number in rounded if number]
