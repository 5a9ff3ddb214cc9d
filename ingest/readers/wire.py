"""Protobuf's wire format, as far as it takes to cut a large request and to tell its signal."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from tracemelon.ingest.readers.json_text import Buffer
from tracemelon.ingest.readers.part import Cut
from tracemelon.ingest.readers.problem import Unreadable

Signal = Literal["traces", "logs"]

_VARINT, _FIXED64, BYTES, _FIXED32 = 0, 1, 2, 5
# The field that holds the resources of a request, the scopes of a resource, and the records of a scope.
_REPEATED = (1, 2, 2)


class Field(NamedTuple):
    number: int
    wire_type: int
    start: int  # of its tag
    payload: int
    end: int


def cut_protobuf(data: Buffer, start: int, end: int, size: int) -> Iterator[Cut | Unreadable]:
    try:
        yield from _cut(data, start, end, size, 0)
    except Unreadable as error:
        yield error


def _cut(data: Buffer, start: int, end: int, size: int, level: int) -> Iterator[Cut]:
    """Runs of a message's repeated field. Fields may come in any order, so the others go in front of each run."""
    repeated = _REPEATED[level]
    others = (field for field in fields(data, start, end) if field.number != repeated)
    context = b"".join(data[field.start : field.end] for field in others) if level else b""
    first = last = start
    try:
        for field in fields(data, start, end):
            is_large = field.number == repeated and field.end - field.start > size and level + 1 < len(_REPEATED)
            if is_large or field.number != repeated or last - first >= size:
                if last > first:
                    yield Cut(first, last, context)
                first = field.start if field.number == repeated and not is_large else field.end
            last = field.end
            for cut in _cut(data, field.payload, field.end, size, level + 1) if is_large else ():
                header = bytes([repeated << 3 | BYTES]) + _encoded(len(cut.head) + cut.end - cut.start)
                yield Cut(cut.start, cut.end, context + header + cut.head)
    except Unreadable:
        if last > first:
            yield Cut(first, last, context)
        raise
    if last > first:
        yield Cut(first, last, context)


def signal_of(data: bytes) -> Signal | Literal["metrics"]:
    """The three signals nest alike and are told apart only by the fields of their first record."""
    record = next(_records(data, 0, len(data), 0), None)
    if record is None:
        return "traces"
    found = {(f.number, f.wire_type): data[f.payload : f.end] for f in fields(data, record.payload, record.end)}
    if found.keys() & {(7, _FIXED64), (8, _FIXED64), (6, _VARINT)}:
        return "traces"
    first = found.get((1, BYTES))
    if first is None:
        return "traces" if (2, BYTES) in found else "logs"
    return "metrics" if first.isascii() and first.decode().isprintable() else "traces"


def _records(data: bytes, start: int, end: int, level: int) -> Iterator[Field]:
    for field in fields(data, start, end):
        if (field.number, field.wire_type) == (_REPEATED[level], BYTES):
            yield from _records(data, field.payload, field.end, level + 1) if level + 1 < len(_REPEATED) else [field]


def fields(data: Buffer, position: int, end: int) -> Iterator[Field]:
    while position < end:
        tag, payload = _varint(data, position, end)
        wire_type = tag & 7
        if wire_type == BYTES:
            length, payload = _varint(data, payload, end)
            stop = payload + length
        elif wire_type == _VARINT:
            stop = _varint(data, payload, end)[1]
        else:
            stop = payload + {_FIXED64: 8, _FIXED32: 4}.get(wire_type, end + 1)
        if stop > end or tag < 8:
            raise damaged()
        yield Field(tag >> 3, wire_type, position, payload, stop)
        position = stop


def _varint(data: Buffer, start: int, end: int) -> tuple[int, int]:
    value = 0
    for position in range(start, min(start + 10, end)):
        value |= (data[position] & 0x7F) << 7 * (position - start)
        if data[position] < 0x80:
            return value, position + 1
    raise damaged()


def _encoded(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _encoded(number >> 7)


def damaged() -> Unreadable:
    return Unreadable("the protobuf is cut off, damaged or nested too deeply")
