"""Reads a run of JSON records: lines, the elements of an array, or indented objects back to back."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

import msgspec

from tracemelon.ingest.limits import MAX_NESTING, MAX_PROBLEMS
from tracemelon.ingest.readers import otlp_typed
from tracemelon.ingest.readers.documents import read_document
from tracemelon.ingest.readers.json_cuts import Cutter
from tracemelon.ingest.readers.json_text import TOO_DEEP, decode, next_record, parse, skip, value_end
from tracemelon.ingest.readers.part import Cut
from tracemelon.ingest.readers.problem import (
    Metrics,
    Outcome,
    UnknownShape,
    Unreadable,
    quoted,
    unknown_shape,
    while_hopeful,
)
from tracemelon.queries.span import Span

# Brackets and commas between records mean nothing, which makes an array read like lines.
_BETWEEN = re.compile(rb"(?:[\s,\]]++|\xef\xbb\xbf|\[(?!\[{%d}))*+" % MAX_NESTING)
_OPEN_ARRAY = re.compile(rb"(?:\xef\xbb\xbf)?\s*\[\s*\{")
_REQUEST = re.compile(rb'\{\s*"resourceSpans"')
_TELEMETRY = re.compile(rb'[sS]pan_?[iI][dD]"|[rR]ecords"|hrTime"|_timestamp"')
_CONSOLE_RECORD = re.compile(rb'\n(?:    "context"|    "observed_timestamp"|  "hrTime"|  "_spanContext"):')
_CONSOLE_OPENING = re.compile(rb'\{\r?\n    "name": ')
_CONSOLE_REMAINS = re.compile(rb'\n {2,8}"(?:name|span_id|start_time|hrTime|attributes)":')


def read_record(record: bytes) -> list[Outcome]:
    """The outcomes of one JSON value. Raises Unreadable if it is not one."""
    if _REQUEST.match(record):
        with suppress(msgspec.DecodeError, Unreadable, RecursionError):
            return [*otlp_typed.read_typed(decode(record, otlp_typed.DECODER))]
    return list(while_hopeful(read_document(parse(record))))


class JsonRecords:
    """The outcomes of every record in `text`. Each Unreadable has its offset in `text`."""

    def __init__(self, text: bytes) -> None:
        self.text = text
        self.failures = 0

    def __iter__(self) -> Iterator[Outcome]:
        text, position = self.text, 0
        while (start := skip(_BETWEEN, text, position)) < len(text):
            try:
                position, outcomes = self._record(start)
            except Unreadable as error:
                position, outcomes = self._broken(start, error)
            if all(type(outcome) is Span for outcome in outcomes):
                yield from outcomes
            else:
                yield from self._placed(outcomes, start, position)
                if self.failures > MAX_PROBLEMS:
                    position = self._next_telemetry(position)
        if not self.failures and _OPEN_ARRAY.match(text) and text[-256:].rstrip().endswith((b",", b"}")):
            yield from self._unclosed_array()

    def _record(self, start: int) -> tuple[int, list[Outcome]]:
        text = self.text
        if text[start] == ord("["):
            raise Unreadable(TOO_DEEP, start)
        if text[start] != ord("{"):
            line = text[start : start + 60].splitlines()[0].decode(errors="replace")
            raise unknown_shape(f"the text {quoted(line)}")
        if start == 0 or text[start - 1] == ord("\n"):
            end = text.find(b"\n", start) + 1 or len(text)
            if text.endswith((b"}", b"}\n", b"}\r\n"), start, end):
                with suppress(Unreadable):  # nearly always the line is the record, which saves a pass over it
                    return end, read_record(text[start:end])
        end = value_end(text, start, len(text))
        return end, read_record(text[start:end])

    def _broken(self, start: int, error: Unreadable) -> tuple[int, list[Outcome]]:
        end = next_record(self.text, start, len(self.text))
        if glued := _CONSOLE_OPENING.search(self.text, start + 1, end):  # after output that had no line break
            end = glued.start()
        # A line that is cut short is only noticed on the next one.
        error.offset = min(error.offset or start, start + len(self.text[start:end].rstrip()) - 1)
        return end, [error.with_traceback(None)]

    def _placed(self, outcomes: list[Outcome], start: int, end: int) -> Iterator[Outcome]:
        starts: list[int] | None = None
        for index, outcome in enumerate(outcomes):
            if isinstance(outcome, Unreadable) and not isinstance(outcome, Metrics):
                if self._is_program_output(outcome, start, end):
                    continue
                self.failures += 1
                if outcome.offset is None:
                    starts = starts or self._outcome_starts(start, end, len(outcomes))
                    outcome.offset = starts[index]
            yield outcome

    def _outcome_starts(self, start: int, end: int, count: int) -> list[int]:
        """Where each span of an indented document begins, found by cutting it as finely as it goes."""
        if count > 1 and self.failures <= MAX_PROBLEMS and b"\n" in self.text[start:end].rstrip():
            with suppress(Unreadable):
                starts = [cut.start for cut in Cutter(self.text, end, size=1).value(start) if isinstance(cut, Cut)]
                if len(starts) == count:
                    return starts
        return [start] * count

    def _is_program_output(self, error: Unreadable, start: int, end: int) -> bool:
        """A console exporter shares its stream with whatever else the program prints."""
        is_no_span = isinstance(error, UnknownShape) or error.offset is not None
        return is_no_span and self._is_console_output and not _CONSOLE_REMAINS.search(self.text, start, end)

    @cached_property
    def _is_console_output(self) -> bool:
        return bool(_CONSOLE_RECORD.search(self.text))

    def _next_telemetry(self, position: int) -> int:
        """Once no more problems will be named, lines that cannot hold a span need no parsing."""
        found = _TELEMETRY.search(self.text, position)
        if not found:
            return len(self.text)
        return max(position, self.text.rfind(b"\n{", position, found.start()))

    def _unclosed_array(self) -> Iterator[Unreadable]:
        try:
            value_end(self.text, self.text.index(b"["), len(self.text))
        except Unreadable:
            yield Unreadable("the JSON is cut off", len(self.text) - 1)
