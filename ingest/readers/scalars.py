"""Numbers, enums and text, however they were written."""

import math
from contextlib import suppress
from functools import lru_cache
from typing import Any

from tracemelon.ingest.limits import MAX_NESTING
from tracemelon.ingest.readers.problem import Unreadable, quoted
from tracemelon.queries.span import KIND_NAMES, STATUS_NAMES


def _spellings(names: tuple[str, ...]) -> dict[str, int]:
    return {spelling: code for code, name in enumerate(names) for spelling in (str(code), name)}


_KINDS = _spellings(KIND_NAMES)
_STATUSES = _spellings(STATUS_NAMES) | {"none": 0, "unspecified": 0, "": 0, "success": 1, "failed": 2, "failure": 2}


def _last_word(value: object) -> str:
    """`SPAN_KIND_SERVER`, `SpanKind.SERVER` and `Server` are all `server`."""
    return str(value).lower().removesuffix(".0").replace(".", "_").strip("_ ").rpartition("_")[2]


@lru_cache(maxsize=64)
def read_kind(value: int | str) -> int:
    return _KINDS.get(_last_word(value), 0)


@lru_cache(maxsize=64)
def read_status(value: int | str) -> int:
    code = _STATUSES.get(_last_word(value))
    if code is None:  # guessing "unset" could show a failure as green
        raise Unreadable(f"the status {quoted(value)} is not unset, ok or error")
    return code


def read_text(value: Any) -> str:
    if type(value) is str:
        return value
    if value is None:
        return ""
    if isinstance(value, (dict, list)):
        raise Unreadable(f"found {quoted(value)} where text belongs")
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def read_integer(value: Any) -> int:
    """A 64-bit integer as a number, as text, or as the two halves that JavaScript's `Long` writes."""
    match value:
        case {"low": int(low), "high": int(high)}:
            return high * 2**32 + low % 2**32
        case int() | str() | float():
            with suppress(ValueError, OverflowError):
                return int(value)
    raise Unreadable(f"{quoted(value)} is not an integer")


def finite(number: float) -> float | str:
    """JSON has no NaN or infinity, so these are kept as their names."""
    if math.isfinite(number):
        return number
    return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"


def check_depth(depth: int) -> None:
    if depth >= MAX_NESTING:
        raise Unreadable(f"a value is nested more than {MAX_NESTING} levels deep")
