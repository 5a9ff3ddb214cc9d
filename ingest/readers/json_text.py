"""JSON text as it really comes: decoding what is slightly damaged, and finding where a value ends."""

import re
from mmap import mmap
from typing import Any, TypeVar

import msgspec

from tracemelon.ingest.limits import MAX_NESTING
from tracemelon.ingest.readers.problem import Unreadable
from tracemelon.ingest.readers.scalars import finite

Buffer = bytes | mmap
T = TypeVar("T")

TOO_DEEP = f"the JSON is nested more than {MAX_NESTING} levels deep"

_ANY = msgspec.json.Decoder(float_hook=lambda text: finite(float(text)))
_RAW = msgspec.json.Decoder(msgspec.Raw)
_POSITION = re.compile(r"JSON is malformed: (.*) \(byte (\d+)\)")
_SURROGATE = re.compile(rb"\\(?:\\|u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(u[dD][89a-fA-F]\w\w))")
_NOT_A_NUMBER = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|(NaN|-?Infinity)')
_INDENT = re.compile(rb"[ \t\[,]*")
_LONGEST_TOKEN = 16


class CutOff(Unreadable):
    """The text ends inside a value."""


def decode(text: bytes, decoder: msgspec.json.Decoder[T]) -> T:
    """Decodes, mending half an emoji, invalid UTF-8 and NaN if they are in the way."""
    try:
        return decoder.decode(text)
    except msgspec.ValidationError:
        raise
    except (msgspec.DecodeError, UnicodeDecodeError):
        return decoder.decode(_mended(text))


def parse(text: bytes) -> Any:
    try:
        return decode(text, _ANY)
    except msgspec.DecodeError as error:
        raise Unreadable(f"not valid JSON ({_explain(error)[0]})") from None
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None


def _mended(text: bytes) -> bytes:
    text = text.decode(errors="replace").encode()
    if b"\\ud" in text or b"\\uD" in text:
        text = _SURROGATE.sub(lambda found: rb"\ufffd" if found[1] else found[0], text)
    if b"NaN" in text or b"Infinity" in text:
        text = _NOT_A_NUMBER.sub(lambda found: b'"%b"' % found[1] if found[1] else found[0], text)
    return text


def value_end(text: Buffer, start: int, limit: int) -> int:
    """Where the value at `start` ends, with the white space after it. Raises CutOff if that is not before `limit`."""
    try:
        return start + _length(memoryview(text)[start:limit], start)
    except Unreadable as error:
        if isinstance(error, CutOff) and limit < len(text):
            raise CutOff("the JSON is cut off", limit - 1) from None
    # Perhaps it only needs mending. These stand-ins keep every length; growing windows keep the copying linear.
    stop, window = start, 4096
    while True:
        stop, window = min(start + window, limit), window * 8
        copy = text[start:stop].replace(b"\\ud", b"\\u0").replace(b"\\uD", b"\\u0")
        try:
            return start + _length(copy.replace(b"NaN", b"0  ").replace(b"Infinity", b"0       "), start)
        except Unreadable as error:
            at_the_edge = stop < len(text) and (error.offset or 0) > stop - _LONGEST_TOKEN
            if not (at_the_edge or isinstance(error, CutOff)):
                raise
            if stop == limit:
                raise CutOff("the JSON is cut off", limit - 1) from None


def _length(text: bytes | memoryview, offset: int) -> int:
    """msgspec skips over a value several times faster than anything else, and tells where only when it complains."""
    try:
        _RAW.decode(text)
    except RecursionError:
        raise Unreadable(TOO_DEEP, offset) from None
    except msgspec.DecodeError as error:
        cause, position = _explain(error)
        if position is None:
            raise CutOff(cause) from None
        if cause == "trailing characters":
            return position - 1
        raise Unreadable(f"not valid JSON ({cause})", offset + position) from None
    return len(text)


def _explain(error: msgspec.DecodeError) -> tuple[str, int | None]:
    found = _POSITION.match(str(error))
    return (found[1], int(found[2])) if found else (str(error).lower(), None)


def next_record(text: Buffer, broken: int, limit: int) -> int:
    """Where to go on after the broken value at `broken`: the next line that opens an object no further indented."""
    line = text.rfind(b"\n", 0, broken) + 1
    indent = min(skip(_INDENT, text, line) - line, 200)
    found = re.compile(rb"\n[ \t]{0,%d}(?=(?:\[\s{0,99})?\{)" % indent).search(text, broken, limit)
    return found.end() if found else limit


def skip(pattern: re.Pattern[bytes], text: Buffer, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position
