"""The Collector's framed files: a four-byte length, then one request, perhaps compressed on its own."""

import io
from collections.abc import Iterator

from tracemelon.ingest.limits import MAX_RECORD_BYTES, MIB
from tracemelon.ingest.readers.json_records import read_record
from tracemelon.ingest.readers.json_text import Buffer
from tracemelon.ingest.readers.part import Cut
from tracemelon.ingest.readers.problem import Outcome, Unreadable, while_hopeful
from tracemelon.ingest.readers.unpacking import ZSTD_MAGIC, Allowance, chunks, open_zstd

_HEADER = 4
_USUAL_EXPANSION = 8


def _frames(data: Buffer, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Where the payload of each complete frame starts and ends."""
    while start + _HEADER <= end:
        length = int.from_bytes(data[start : start + _HEADER], "big")
        if length > MAX_RECORD_BYTES or start + _HEADER + length > end:
            return
        yield start + _HEADER, (start := start + _HEADER + length)


def complete_frames(data: Buffer, start: int, end: int) -> int:
    return max((stop for _, stop in _frames(data, start, end)), default=start)


def cut_frames(data: Buffer, start: int, end: int, size: int) -> Iterator[Cut | Unreadable]:
    stop, weight = start, 0
    for payload, stop in _frames(data, start, end):
        weight += (stop - payload) * (_USUAL_EXPANSION if data[payload : payload + 4] == ZSTD_MAGIC else 1)
        if weight >= size:
            yield Cut(start, stop)
            start, weight = stop, 0
    if stop > start:
        yield Cut(start, stop)
    if stop < end:
        yield Unreadable(f"the frame at byte {stop} is cut off, damaged or larger than {MAX_RECORD_BYTES // MIB} MiB")


def read_frames(data: bytes, offset: int) -> Iterator[Outcome]:
    """`offset` is where `data` lies in its file."""
    allowance = Allowance(len(data))
    for start, end in _frames(data, 0, len(data)):
        try:
            outcomes = _read_frame(data[start:end], allowance)
        except Unreadable as error:
            outcomes = [error.with_traceback(None)]
        place = f"the frame at byte {offset + start - _HEADER}"
        yield from (outcome.within(place) if isinstance(outcome, Unreadable) else outcome for outcome in outcomes)


def _read_frame(payload: bytes, allowance: Allowance) -> list[Outcome]:
    if payload.startswith(ZSTD_MAGIC):
        compressed, unpacked = io.BytesIO(payload), bytearray()
        for chunk in chunks(lambda: open_zstd(compressed), allowance):
            unpacked += chunk
            if len(unpacked) > MAX_RECORD_BYTES:
                raise Unreadable(f"it unpacks to more than {MAX_RECORD_BYTES // MIB} MiB")
        payload = bytes(unpacked)
    if not payload:
        return []
    if payload.startswith(b"{"):
        return read_record(payload)
    from tracemelon.ingest.readers.otlp_protobuf import read_protobuf

    return list(while_hopeful(read_protobuf(payload)))
