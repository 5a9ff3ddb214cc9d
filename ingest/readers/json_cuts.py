"""Cuts JSON text into pieces: between records where it can, and inside a record that is too large."""

import re
from collections.abc import Generator, Iterator

from tracemelon.ingest.limits import MAX_RECORD_BYTES, MIB
from tracemelon.ingest.readers.json_text import Buffer, CutOff, next_record, skip, value_end
from tracemelon.ingest.readers.names import HOLDERS
from tracemelon.ingest.readers.part import Cut, release
from tracemelon.ingest.readers.problem import Unreadable

Cuts = Generator[Cut | Unreadable, None, int]  # returns where the value ended

_BLANK = re.compile(rb"(?:\s+|\xef\xbb\xbf)*+")
_SEPARATOR = re.compile(rb"[\s,]*")
_KEY = re.compile(rb'"((?:[^"\\]++|\\.)*+)"\s*:\s*')
_OPENING = re.compile(rb'\{\s*"|\[\s*[\[{]')
_DEEPEST_HOLDER = 12


def cut_json(text: Buffer, start: int, end: int, size: int) -> Iterator[Cut | Unreadable]:
    while end - start > size * 3 // 2:
        stop = _last_boundary(text, start, start + size)
        if stop > start:
            yield Cut(start, stop)
            start = stop
        else:
            start = yield from _cut_record(text, skip(_BLANK, text, start), end, size)
    if skip(_BLANK, text, start) < end or start == 0:
        yield Cut(start, end)


def complete_json(text: Buffer, start: int, end: int) -> int:
    """Where the finished records of a growing file end."""
    last = skip(_BLANK, text, _last_boundary(text, start, end))
    try:
        return value_end(text, last, end)
    except CutOff:
        return last
    except Unreadable as error:  # broken for good only once its line has ended
        return max(last, text.rfind(b"\n", error.offset or last, end) + 1)


def settled_json(text: Buffer, start: int, end: int) -> int:
    """As `complete_json`, but cheap however long the last record is, and content to leave that one for later."""
    recent = max(start, end - 4 * MIB)
    stop = _last_boundary(text, recent, end)
    return stop if stop > recent else start


def _last_boundary(text: Buffer, start: int, end: int) -> int:
    """The last line that surely opens a record, else `start`. Inside a record, `{` only follows one of `,[:`."""
    while (end := text.rfind(b"\n{", start, end)) >= 0:
        if text[max(end - 256, 0) : end].rstrip()[-1:] not in b",[:":
            return end + 1
    return start


def _cut_record(text: Buffer, start: int, end: int, size: int) -> Cuts:
    if start >= end:
        return end
    try:
        if _OPENING.match(text, start):
            return (yield from Cutter(text, end, size).value(start))
    except Unreadable as error:
        yield error
        return next_record(text, start, end)
    # Other text: the worker says what is wrong with it.
    stop = next_record(text, start, min(start + size, end))
    yield Cut(start, stop)
    return stop


class Cutter:
    """Cuts one value into runs of about `size` bytes of whole spans, each wrapped in what surrounded it."""

    def __init__(self, text: Buffer, end: int, size: int) -> None:
        self.text, self.end, self.size = text, end, size

    def value(self, start: int, depth: int = 0) -> Cuts:
        opening = self.text[start : start + 1]
        if opening == b"[" and depth < _DEEPEST_HOLDER:
            return (yield from self._array(start, depth + 1))
        if opening == b"{" and depth < _DEEPEST_HOLDER:
            return (yield from self._object(start, depth + 1))
        stop = self._whole(start)
        yield Cut(start, stop)
        return stop

    def _whole(self, start: int, taken: int = 0) -> int:
        """Where a value that cannot be cut ends. `taken` bytes of its record came before it."""
        limit = min(start + max(MAX_RECORD_BYTES - taken, 1), self.end)
        try:
            return value_end(self.text, start, limit)
        except CutOff:
            if limit < self.end:
                raise Unreadable(f"one record is larger than {MAX_RECORD_BYTES // MIB} MiB", start) from None
            raise

    def _array(self, start: int, depth: int) -> Cuts:
        first = last = position = skip(_SEPARATOR, self.text, start + 1)
        while self.text[position : position + 1] != b"]":
            try:
                last = value_end(self.text, position, min(position + self.size, self.end))
            except Unreadable as error:
                if last > first:
                    yield Cut(first, last, b"[", b"]")
                stop = yield from self._odd_element(position, depth, is_large=isinstance(error, CutOff))
                first = last = position = skip(_SEPARATOR, self.text, stop)
                continue
            position = skip(_SEPARATOR, self.text, last)
            if last - first >= self.size:
                yield Cut(first, last, b"[", b"]")
                release(self.text)
                first = position
        if last > first:
            yield Cut(first, last, b"[", b"]")
        return position + 1

    def _odd_element(self, start: int, depth: int, is_large: bool) -> Cuts:
        """An element that is large or broken. Where each has lines of its own, a broken one costs only itself."""
        if is_large:
            return (yield from _wrapping(self.value(start, depth), b"[", b"]"))
        try:
            return self._whole(start)
        except Unreadable as error:
            before = self.text[max(start - 200, 0) : start].rstrip(b" \t")
            stop = next_record(self.text, start, self.end) if before.endswith(b"\n") else self.end
            if stop == self.end:
                raise
            yield error
            return stop

    def _object(self, start: int, depth: int) -> Cuts:
        """Nothing is yielded before the object ends, since what describes its spans may come after them."""
        context: list[bytes] = []
        cuts: list[Cut | Unreadable] = []
        stop, damage = _drain(self._members(start, depth, context), cuts)
        is_span = any(member.startswith((b'"span_id"', b'"spanId"')) for member in context)
        if cuts and not is_span:
            head = b"{" + b"".join(context)
            yield from (_wrapped(cut, head, b"}") for cut in cuts)
        elif not damage:
            yield Cut(start, stop)
        if damage:
            raise damage
        return stop

    def _members(self, start: int, depth: int, context: list[bytes]) -> Cuts:
        """Cuts the members that hold spans, and adds the others to `context`."""
        position, taken = skip(_SEPARATOR, self.text, start + 1), 0
        while key := _KEY.match(self.text, position):
            if self._holds_spans(key):
                stop = yield from _wrapping(self.value(key.end(), depth), key[0], b"")
            else:
                stop = self._whole(key.end(), taken)
                taken += stop - position
                context.append(self.text[position:stop] + b",")
            position = skip(_SEPARATOR, self.text, stop)
        if self.text[position : position + 1] != b"}":
            raise Unreadable("the JSON is cut off or not valid", min(position, self.end - 1))
        return position + 1

    def _holds_spans(self, key: re.Match[bytes]) -> bool:
        opens = self.text[key.end() : key.end() + 1] in (b"[", b"{")
        return opens and bool(HOLDERS.columns((key[1].decode(errors="replace"),)))


def _wrapping(cuts: Cuts, head: bytes, tail: bytes) -> Cuts:
    while True:
        try:
            cut = next(cuts)
        except StopIteration as finished:
            return int(finished.value)
        yield _wrapped(cut, head, tail)


def _wrapped(cut: Cut | Unreadable, head: bytes, tail: bytes) -> Cut | Unreadable:
    return Cut(cut.start, cut.end, head + cut.head, cut.tail + tail) if isinstance(cut, Cut) else cut


def _drain(cuts: Cuts, into: list[Cut | Unreadable]) -> tuple[int, Unreadable | None]:
    """Runs `cuts` out. Gives where the value ended, or what stopped it."""
    try:
        while True:
            into.append(next(cuts))
    except StopIteration as finished:
        return finished.value, None
    except Unreadable as error:
        return 0, error
