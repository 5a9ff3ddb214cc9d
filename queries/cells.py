"""Query results as the values that JSON has, for every format that is text.

Arrow's own conversion imports pandas for nanoseconds, and fails on times that Python cannot hold.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

import msgspec
import pyarrow as pa

_ROWS_AT_A_TIME = 2048
_TICKS_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_EPOCH = datetime(1970, 1, 1)
_DAYS_IN_400_YEARS = 146_097  # after which the calendar repeats
_INFINITE_DAYS, _INFINITE_TICKS = 2**31 - 1, 2**63 - 1  # how DuckDB spells infinity

to_json = msgspec.json.Encoder(decimal_format="number").encode


def plain_rows(table: pa.Table) -> Iterator[tuple[Any, ...]]:
    for batch in table.to_batches(_ROWS_AT_A_TIME):
        yield from zip(*map(plain_values, batch.columns), strict=True)


def plain_values(array: pa.Array) -> list[Any]:
    """Times are ISO 8601, and those without a zone are UTC, as all in the store are."""
    kind = array.type
    if pa.types.is_timestamp(kind):
        return _each(array.view(pa.int64()), lambda ticks: _timestamp(ticks, _TICKS_PER_SECOND[kind.unit]))
    if pa.types.is_date32(kind):
        return _each(array.view(pa.int32()), _date)
    if pa.types.is_time64(kind):
        return _each(array.view(pa.int64()), lambda ticks: _clock(ticks, _TICKS_PER_SECOND[kind.unit]))
    if pa.types.is_interval(kind):
        return _each(array, _duration)
    if pa.types.is_float32(kind):  # by way of text, or 0.1 would become 0.10000000149
        return _each(array.cast(pa.string()), lambda text: _number(float(text)))
    if pa.types.is_floating(kind):
        return _each(array, _number)
    if pa.types.is_binary(kind):
        return _each(array, lambda blob: repr(blob)[2:-1])
    if pa.types.is_nested(kind):
        return _nested_values(array)
    return list(array.to_pylist())


def as_text(value: Any) -> str:
    """One plain value that is not None."""
    if isinstance(value, Decimal):
        return f"{value:f}"
    return value if isinstance(value, str) else to_json(value).decode()


def distinct_names(names: Sequence[str]) -> list[str]:
    """`a, a` becomes `a, a_1`, for the formats that key by name."""
    distinct: dict[str, None] = {}
    for name in names:
        candidate, number = name, 0
        while candidate in distinct or (number and candidate in names):
            number += 1
            candidate = f"{name}_{number}"
        distinct[candidate] = None
    return list(distinct)


def _each(array: pa.Array, convert: Callable[[Any], Any]) -> list[Any]:
    return [None if value is None else convert(value) for value in array.to_pylist()]


def _nested_values(array: pa.Array) -> list[Any]:
    kind = array.type
    if pa.types.is_struct(kind) or pa.types.is_union(kind):
        fields = {field.name: plain_values(array.field(place)) for place, field in enumerate(kind)}
        if pa.types.is_union(kind):
            return [fields[kind[member.type_code].name][row] for row, member in enumerate(array)]
        return [
            {name: values[row] for name, values in fields.items()} if struct.is_valid else None
            for row, struct in enumerate(array)
        ]
    lists = [plain_values(items.values) if items.is_valid else None for items in array]
    if pa.types.is_map(kind):
        return [None if pairs is None else {as_text(pair["key"]): pair["value"] for pair in pairs} for pairs in lists]
    return lists


def _number(value: float) -> float | str:
    """JSON has no such numbers, and null would say that the value is unknown."""
    if math.isfinite(value):
        return value
    return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"


def _date(days: int) -> str:
    if abs(days) == _INFINITE_DAYS:
        return "infinity" if days > 0 else "-infinity"
    cycles, days = divmod(days, _DAYS_IN_400_YEARS)
    day: date = _EPOCH + timedelta(days)
    return f"{day.year + 400 * cycles:04}-{day:%m-%d}"


def _timestamp(ticks: int, per_second: int) -> str:
    if abs(ticks) == _INFINITE_TICKS:
        return "infinity" if ticks > 0 else "-infinity"
    days, ticks = divmod(ticks, 86_400 * per_second)
    return f"{_date(days)}T{_clock(ticks, per_second)}Z"


def _clock(ticks: int, per_second: int) -> str:
    hours, minutes, seconds, fraction = _split(ticks, per_second)
    return f"{hours:02}:{minutes:02}:{seconds:02}{fraction}"


def _duration(interval: tuple[int, int, int]) -> str:
    months, days, nanoseconds = interval
    hours, minutes, seconds, fraction = _split(abs(nanoseconds), 10**9)
    sign = "-" if nanoseconds < 0 else ""
    period = "".join(f"{count}{unit}" for count, unit in ((months, "M"), (days, "D")) if count)
    time = "".join(f"{sign}{count}{unit}" for count, unit in ((hours, "H"), (minutes, "M")) if count)
    if seconds or fraction or not period + time:
        time += f"{sign}{seconds}{fraction.rstrip('0')}S"
    return f"P{period}T{time}".removesuffix("T")


def _split(ticks: int, per_second: int) -> tuple[int, int, int, str]:
    """Hours, minutes, seconds, and the fraction of a second as text."""
    seconds, rest = divmod(ticks, per_second)
    return seconds // 3600, seconds // 60 % 60, seconds % 60, f".{str(per_second + rest)[1:]}" if rest else ""
