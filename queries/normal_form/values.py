"""Attribute values in the type that we need. Producers write numbers as text, lists as JSON, and worse."""

import math
from typing import Any

import msgspec

from tracemelon.queries.normal_form.names import UNRECORDED

_LARGEST_COUNT = 2**40
_decode = msgspec.json.Decoder().decode
_encode = msgspec.json.Encoder().encode


def decoded(value: Any) -> Any:
    """The value that JSON text holds. Anything else comes back as it is."""
    if type(value) is str and value.lstrip().startswith(("{", "[", '"')):
        try:
            return _decode(value)
        except (msgspec.DecodeError, RecursionError):
            pass
    return value


def as_text(value: Any) -> str | None:
    if value is None or type(value) is str:
        return value or None
    return _encode(value).decode()


def as_word(value: Any) -> str:
    """For looking up in a vocabulary."""
    return str(value).lower()


def as_number(value: Any) -> float | None:
    """A finite amount that is not negative."""
    if value is None:
        return None
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) and 0 <= number < _LARGEST_COUNT else None


def as_count(value: Any) -> int | None:
    if type(value) is int and 0 <= value < _LARGEST_COUNT:
        return value
    number = as_number(value)
    return None if number is None else int(number)


def as_flag(value: Any) -> bool | None:
    return {"true": True, "false": False}.get(as_word(value))


def as_names(value: Any) -> list[str]:
    value = decoded(value)
    return [str(name).strip() for name in (value if isinstance(value, list) else str(value).split(","))]


def recorded(value: Any) -> Any:
    """None in place of the marker that a producer writes with content capture off."""
    return None if type(value) is str and len(value) < 20 and value in UNRECORDED else value
