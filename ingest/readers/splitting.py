"""Cuts a file into parts, unpacking it on the way."""

import mmap
import os
import stat
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO

from msgspec.structs import replace

from tracemelon.ingest.limits import MAX_ARCHIVE_DEPTH, MAX_PROBLEMS
from tracemelon.ingest.readers import part as parts
from tracemelon.ingest.readers.frames import complete_frames, cut_frames
from tracemelon.ingest.readers.json_cuts import complete_json, cut_json, settled_json
from tracemelon.ingest.readers.lines import line_at
from tracemelon.ingest.readers.part import Cut, Format, Part, release
from tracemelon.ingest.readers.problem import ACCEPTED, Problem, Unreadable, quoted, unknown_shape
from tracemelon.ingest.readers.sniffing import SNIFFED_BYTES, sniff
from tracemelon.ingest.readers.unpacking import ARCHIVES, STREAMS, Allowance, TooLarge, chunks
from tracemelon.ingest.readers.wire import cut_protobuf

Pieces = Iterator[Part | Problem]

_CUTTERS = {"json": cut_json, "frames": cut_frames, "protobuf": cut_protobuf}
_FORMATS: dict[str, Format] = {"json": "json", "frames": "frames", "protobuf": "protobuf"}


def split(path: Path, scratch: Path, name: str | None = None) -> Pieces:
    """Lazily cuts a file into parts whose sizes add up to its own. Unpacked bytes go under `scratch`."""
    source = name or str(path)
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("it is not a regular file")
        yield from _settled(_Splitter(scratch, Allowance(status.st_size)).file(path, source), status.st_size)
    except Unreadable as error:
        yield Problem(source, None, str(error))
    except OSError as error:
        yield Problem(source, None, error.strerror or str(error))


def split_tail(path: Path, scratch: Path, offset: int) -> tuple[list[Part | Problem], int]:
    """The finished records of a growing file from `offset` on, and the offset for next time.

    A file that has shrunk is read from its start, and one in a format that cannot grow is read whole.
    """
    try:
        size = path.stat().st_size
        offset = offset if offset <= size else 0
        if size == offset or size < 8:
            return [], offset
        kind = _kind_of(path)
        if kind not in ("json", "frames"):
            return list(split(path, scratch)), size
        data = _mapped(path)
        end = (complete_json if kind == "json" else complete_frames)(data, offset, len(data))
        return list(_cut(path, str(path), kind, offset, end)) if end > offset else [], end
    except OSError as error:
        return [Problem(str(path), None, error.strerror or str(error))], offset


class _Splitter:
    def __init__(self, scratch: Path, allowance: Allowance) -> None:
        self.scratch, self.allowance = scratch, allowance

    def file(self, path: Path, source: str, depth: int = 0) -> Pieces:
        kind, size = _kind_of(path), path.stat().st_size
        if not size:
            yield Problem(source, None, f"the file is empty; {ACCEPTED}")
        elif kind in _CUTTERS:
            yield from _cut(path, source, kind, 0, size)
        elif kind == "parquet":
            from tracemelon.ingest.readers.parquet import split_parquet

            yield from split_parquet(path, source, self._new_file, self.allowance)
        elif kind == "binary":
            yield Problem(source, None, str(unknown_shape(f"binary data that starts with {quoted(_head(path)[:8])}")))
        elif depth >= MAX_ARCHIVE_DEPTH and kind != "litter":
            yield Problem(source, None, f"it is packed more than {MAX_ARCHIVE_DEPTH} times over")
        elif kind in STREAMS:
            with path.open("rb") as file:
                content = chunks(lambda: STREAMS[kind](file), self.allowance)
                yield from self._unpacked(content, source, depth, lambda: size if file.closed else file.tell())
        elif kind in ARCHIVES:
            yield from self._archive(path, source, kind, depth)

    def _archive(self, path: Path, source: str, kind: str, depth: int) -> Pieces:
        is_empty = True
        with path.open("rb") as file:
            for name, packed, opener in ARCHIVES[kind](file):
                member, begin = f"{source}/{name if name.isprintable() else ascii(name)}", file.tell()
                pieces = self._unpacked(chunks(opener, self.allowance), member, depth, _progress(file, begin, packed))
                for piece in _settled(pieces, packed):
                    is_empty = False
                    yield piece
        if is_empty:
            yield Problem(source, None, f"the archive holds no files; {ACCEPTED}")

    def _unpacked(self, content: Iterator[bytes], source: str, depth: int, packed: Callable[[], int]) -> Pieces:
        """Writes the content to one scratch file, and hands out its finished records while it grows."""
        path, damage = self._new_file(), None
        done = written = checked = 0
        with path.open("wb") as out:
            try:
                for chunk in content:
                    written += out.write(chunk)
                    if written - checked >= parts.PART_BYTES:
                        out.flush()
                        checked, kind = written, _kind_of(path)
                        if kind in ("json", "frames"):
                            end = (settled_json if kind == "json" else complete_frames)(_mapped(path), done, written)
                            if end > done:
                                yield from _scaled(_cut(path, source, kind, done, end), packed() / written)
                                done = end
            except TooLarge:
                raise
            except Unreadable as error:
                damage = Problem(source, None, str(error))
        if written or not damage:
            rest = _cut(path, source, _kind_of(path), done, written) if done else self.file(path, source, depth + 1)
            try:
                yield from _scaled(rest, packed() / max(written, 1))
            except TooLarge:
                raise
            except Unreadable as error:
                yield Problem(source, None, str(error))
        if damage:
            yield damage

    def _new_file(self) -> Path:
        self.scratch.mkdir(parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(dir=self.scratch)
        os.close(handle)
        return Path(name)


def _progress(file: IO[bytes], begin: int, packed: int) -> Callable[[], int]:
    """How much of an archive's member has been read."""
    return lambda: min(abs(file.tell() - begin), packed)


def _cut(path: Path, source: str, kind: str, start: int, end: int) -> Pieces:
    data, failures = _mapped(path), 0
    for cut in _CUTTERS[kind](data, start, end, parts.PART_BYTES):
        if isinstance(cut, Cut):
            yield Part(source, str(path), _FORMATS[kind], cut.start, cut.end, cut.end - cut.start, cut.head, cut.tail)
            release(data)
        elif (failures := failures + 1) <= MAX_PROBLEMS:
            yield Problem(source, None if cut.offset is None else line_at(path, cut.offset), str(cut))
    if failures > MAX_PROBLEMS:
        yield Problem(source, None, f"{failures - MAX_PROBLEMS:,} more problems are not listed")


def _scaled(pieces: Iterable[Part | Problem], ratio: float) -> Pieces:
    return (replace(piece, size=int(piece.size * ratio)) if isinstance(piece, Part) else piece for piece in pieces)


def _settled(pieces: Pieces, size: int) -> Pieces:
    """Makes the sizes add up to `size`, and marks a part that is all there is. This holds one part back."""
    held: Part | None = None
    problems: list[Problem] = []
    count = 0
    try:
        for piece in pieces:
            count += 1
            if isinstance(piece, Problem):
                problems.append(piece)
                continue
            if held:
                size -= held.size
                yield held
            yield from problems
            held, problems = replace(piece, size=min(piece.size, size)), []
    except (Unreadable, OSError):
        if held:
            yield held
        yield from problems
        raise
    if held:
        yield replace(held, size=size, is_whole_file=held.is_whole_file or count == 1)
    yield from problems


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(SNIFFED_BYTES)


def _kind_of(path: Path) -> str:
    return sniff(_head(path))


def _mapped(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
