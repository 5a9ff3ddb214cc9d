"""Files and requests in, spans out."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from tracemelon.ingest.readers.otlp_typed import DECODER, read_typed
from tracemelon.ingest.readers.problem import Problem, Unreadable
from tracemelon.queries.span import Span

__all__ = ["Part", "Problem", "read", "split"]


class Part(msgspec.Struct, frozen=True):
    source: str
    path: str
    start: int
    end: int
    size: int


def split(path: Path, scratch: Path, name: str | None = None) -> Iterator[Part | Problem]:
    size, start = path.stat().st_size, 0
    with path.open("rb") as file:
        while start < size:
            file.seek(start + 2**24)
            file.readline()
            end = min(file.tell(), size)
            yield Part(name or str(path), str(path), start, end, end - start)
            start = end


def read(part: Part) -> Iterator[list[Span] | Problem]:
    with Path(part.path).open("rb") as file:
        file.seek(part.start)
        for line in file.read(part.end - part.start).splitlines():
            try:
                yield read_typed(DECODER.decode(line))
            except (msgspec.DecodeError, Unreadable) as error:
                yield Problem(part.source, None, str(error))
