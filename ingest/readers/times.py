"""Moments and durations, in nanoseconds, however they were written."""

import re
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from tracemelon.ingest.readers.problem import Unreadable, quoted
from tracemelon.ingest.readers.scalars import read_integer

NANOSECOND, MICROSECOND, MILLISECOND, SECOND = 1, 10**3, 10**6, 10**9
MAX_TIME_NS = 2**63 - 1

_EPOCH = datetime.fromtimestamp(0, UTC)
_EPOCH_WITHOUT_ZONE = _EPOCH.replace(tzinfo=None)
_NUMBER = re.compile(r"-?\d{1,30}(\.\d{1,30})?", re.ASCII)
_FRACTION = re.compile(r"[.,](\d+)", re.ASCII)
_ISO_DURATION = re.compile(r"PT(?:(\d{1,9})H)?(?:(\d{1,9})M)?(?:(\d{1,9}(?:\.\d{1,9})?)S)?", re.ASCII)


class Nanoseconds(int):
    """A value from a typed column, whose unit needs no guessing."""


def read_time(value: Any, unit: int | None = None) -> int | None:
    """Nanoseconds since the epoch; None for an absent or zero time. A number with no unit is judged by its size."""
    if type(value) is Nanoseconds:
        time = int(value)
    elif not value or value in ("NaN", "NaT"):  # a dataframe's gap
        return None
    elif (number := _number(value)) is not None:
        time = int(number * (unit or _likely_unit(number)))
    elif isinstance(value, str):
        time = _from_iso(value)
    else:
        time = _from_pair(value)
    return checked_time(time)


def checked_time(time: int) -> int | None:
    if time > MAX_TIME_NS:
        raise Unreadable("a time lies after the year 2262")
    return time if time > 0 else None


def read_duration(value: Any, unit: int) -> int:
    if type(value) is Nanoseconds:
        return value
    if (number := _number(value)) is not None:
        return int(number * unit)
    if isinstance(value, str) and (found := _ISO_DURATION.fullmatch(value)):
        hours, minutes, seconds = map(Decimal, found.groups("0"))
        return int((hours * 3600 + minutes * 60 + seconds) * SECOND)
    return _from_pair(value)


def unit_of(time: Any) -> int:
    """The unit in which a moment was written, which a duration beside it shares."""
    number = None if type(time) is Nanoseconds else _number(time)
    return NANOSECOND if number is None else _likely_unit(number)


def _likely_unit(number: int | Decimal) -> int:
    """The only unit in which the number is a date between 1973 and 5138."""
    return SECOND if number < 10**11 else MILLISECOND if number < 10**14 else MICROSECOND if number < 10**17 else 1


def _number(value: Any) -> int | Decimal | None:
    if isinstance(value, str):
        found = _NUMBER.fullmatch(value)
        return None if not found else Decimal(value) if found[1] else int(value)
    if isinstance(value, float | Decimal):
        exact = Decimal(str(value))  # float arithmetic would blur the microseconds
        return exact if exact.is_finite() else None
    if isinstance(value, dict):
        return read_integer(value)
    return value if isinstance(value, int) else None


def _from_iso(text: str) -> int:
    """A time with no zone is taken as UTC."""
    try:
        moment = datetime.fromisoformat(text.removesuffix(" UTC"))
    except ValueError:
        raise Unreadable(f"{quoted(text)} is not a time") from None
    elapsed = moment - (_EPOCH if moment.tzinfo else _EPOCH_WITHOUT_ZONE)
    fraction = _FRACTION.search(text)  # read apart, since datetime drops nanoseconds
    return (elapsed.days * 86_400 + elapsed.seconds) * SECOND + (int(fraction[1][:9].ljust(9, "0")) if fraction else 0)


def _from_pair(value: Any) -> int:
    """The JavaScript SDK's `[seconds, nanoseconds]`."""
    match value:
        case [int(seconds), int(nanoseconds)]:
            return seconds * SECOND + nanoseconds
    raise Unreadable(f"{quoted(value)} is not a time")
