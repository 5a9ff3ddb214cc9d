"""Trace and span ids, however they were written."""

import base64
import re
from typing import Any

from tracemelon.ingest.readers.problem import Unreadable, quoted

TRACE_DIGITS, SPAN_DIGITS = 32, 16

_HEX = re.compile(r"(0[xX])?([0-9a-fA-F]+)")
_BASE64 = {
    TRACE_DIGITS: re.compile(r"[\w+/-]{22}==", re.ASCII),
    SPAN_DIGITS: re.compile(r"[\w+/-]{11}=", re.ASCII),
}


def read_id(value: Any, digits: int) -> str:
    """Lower-case hex, or the id as written where it is neither hex nor base64. Empty for an absent or all-zero id."""
    if type(value) is str:
        # Nearly every id is lower-case hex already, and stripping is the cheapest way to tell.
        text = value if len(value) == digits and not value.strip("0123456789abcdef") else _from_text(value, digits)
    elif value is None:
        return ""
    elif isinstance(value, bytes):
        text = _from_text(value.decode(), digits) if len(value) == digits and value.isalnum() else value.hex()
    elif type(value) is int:
        text = f"{value % 16**digits:0{digits}x}"  # signed columns hold large ids as negative numbers
    else:
        raise Unreadable(f"{quoted(value)} is not an id")
    return "" if len(text) >= SPAN_DIGITS and not text.strip("0") else text


def read_span_ids(trace: Any, span: Any, name: str) -> tuple[str, str]:
    """The two ids without which a span cannot be kept."""
    trace_id, span_id = read_id(trace, TRACE_DIGITS), read_id(span, SPAN_DIGITS)
    if not (trace_id and span_id):
        raise Unreadable(f"the span {quoted(name)} has no {'span' if trace_id else 'trace'} id")
    return trace_id, span_id


def _from_text(text: str, digits: int) -> str:
    if found := _HEX.fullmatch(text):
        return found[2].lower().zfill(digits if found[1] else 0)
    if _BASE64[digits].fullmatch(text):
        return base64.urlsafe_b64decode(text).hex()
    return text
