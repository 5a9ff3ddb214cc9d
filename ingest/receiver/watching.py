"""Follows a folder of growing and rotating files, such as the Collector's file exporter writes."""

import logging
import os
import shutil
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from xxhash import xxh3_64_hexdigest

from tracemelon.ingest.limits import MIB
from tracemelon.ingest.loading import sources_in
from tracemelon.ingest.readers import Part, Problem, read, split_tail
from tracemelon.ingest.readers.sniffing import SNIFFED_BYTES, sniff
from tracemelon.ingest.receiver.culprits import culprits
from tracemelon.ingest.receiver.kept_workers import on_kept_workers
from tracemelon.ingest.staging import stage
from tracemelon.ingest.store.interface import Staged, Store, stored_policy
from tracemelon.ingest.store.paths import scratch_folder
from tracemelon.queries.policy.model import Policy

_POLL_SECONDS = 2.0
_CHECKED_BYTES = 64 * 1024
_BOOKMARK_EVERY_BYTES = MIB  # the most that a restart reads again
_WORTH_WORKERS_BYTES = 8 * MIB
_BOOKMARK = "watched"

_log = logging.getLogger(__name__)


class _Place(NamedTuple):
    """How far a file was read. The digest, of the bytes just before, tells whether it has been rewritten since."""

    offset: int = 0
    digest: str = ""


class _File(NamedTuple):
    """A file keeps its inode when it is rotated to another name."""

    inode: int
    size: int
    modified_ns: int


class Watcher:
    """Bookmarks are kept among the store's loaded files, so they commit with the spans and are restored with them."""

    def __init__(self, store: Store, folders: Sequence[Path]) -> None:
        self._store, self._folders = store, folders
        self._seen: dict[_File, Path] = {}
        self._finished: set[_File] = set()
        self._places: dict[int, list[_Place]] = defaultdict(list)
        for bookmark in store.loaded_files():
            if bookmark.startswith(_BOOKMARK):
                _, inode, offset, digest = bookmark.split(":")
                self._places[int(inode)].append(_Place(int(offset), digest))

    @contextmanager
    def following(self) -> Iterator[None]:
        stop = threading.Event()
        thread = threading.Thread(target=self._poll_until, args=(stop,), daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    def poll(self) -> None:
        """Stores what has been written since the last call."""
        before, self._seen = self._seen, dict(self._files())
        self._finished &= self._seen.keys()
        changed = [file for file in self._seen if file not in self._finished]
        for file, error in culprits(changed, partial(self._merge, unchanged=set(before))):
            self._finished.add(file)
            _log.warning("Refused: %s: it could not be stored (%.200r)", self._seen[file], error)

    def _poll_until(self, stop: threading.Event) -> None:
        was_fine = True
        while not stop.is_set():
            try:
                self.poll()
                was_fine = True
            except Exception as error:
                if was_fine:
                    _log.warning("Watched files cannot be stored yet: %s", error)
                was_fine = False
            stop.wait(_POLL_SECONDS)

    def _files(self) -> Iterator[tuple[_File, Path]]:
        for source in sources_in(self._folders):
            with suppress(FileNotFoundError):  # rotated away just now
                status = source.path.stat()
                # Opening the store would drop this process's lock on it.
                if source.path.is_file() and not os.path.samestat(status, self._store.path.stat()):
                    yield _File(status.st_ino, status.st_size, status.st_mtime_ns), source.path

    def _merge(self, files: Sequence[_File], unchanged: set[_File]) -> None:
        policy, judged_by = stored_policy(self._store)
        reached: dict[_File, _Place] = {}
        bookmarks, tasks = [], []
        with scratch_folder(self._store.path) as scratch:
            for file in files:
                if taken := self._take(file, scratch, is_unchanged=file in unchanged):
                    start, reached[file], parts = taken
                    name = f"{self._seen[file]}" + (f" after byte {start:,}" if start else "")
                    tasks += [(scratch / f"{file.inode}-{number}", name, part) for number, part in enumerate(parts)]
                    end, digest = reached[file]
                    if parts and (not start or start // _BOOKMARK_EVERY_BYTES < end // _BOOKMARK_EVERY_BYTES):
                        bookmarks.append(f"{_BOOKMARK}:{file.inode}:{end}:{digest}")
            size = sum(part.decoded_size for _, _, part in tasks if isinstance(part, Part))
            work = partial(_stage, policy)
            results = list(on_kept_workers(work, tasks) if size > _WORTH_WORKERS_BYTES else map(work, tasks))
            if pieces := [piece for piece, _ in results if piece]:
                self._store.merge(Staged(pieces, judged_by, bookmarks))
        for _, problems in results:
            for problem in problems:
                _log.warning("Refused: %s", problem)
        self._finished.update(reached)
        self._places.update({file.inode: [place] for file, place in reached.items()})

    def _take(self, file: _File, scratch: Path, is_unchanged: bool) -> tuple[int, _Place, list[Part | Problem]] | None:
        """Where the file's new records start and end, and their parts. None when it is better left for later."""
        path, copy = self._seen[file], scratch / f"{file.inode}.copy"
        try:
            live = path.open("rb")
        except FileNotFoundError:
            return None
        except OSError as error:
            return 0, _Place(), [Problem(str(path), None, error.strerror or str(error))]
        with live:
            can_grow = sniff(live.read(SNIFFED_BYTES)) in ("json", "frames")
            if os.fstat(live.fileno()).st_ino != file.inode or not (can_grow or is_unchanged):
                return None
            known = sorted(self._places[file.inode], reverse=True)
            start = next((place.offset for place in known if _place(live, place.offset) == place), 0)
            if not can_grow and start < file.size:
                start = 0
            # Readers map their file, and touching a mapped file that was truncated kills the process.
            with copy.open("wb") as out:
                live.seek(start)
                shutil.copyfileobj(live, out)
            parts, length = split_tail(copy, scratch, 0)
            return start, _place(live, start + length), parts


def _place(file: BinaryIO, offset: int) -> _Place:
    start = file.seek(max(0, offset - _CHECKED_BYTES))
    return _Place(offset, xxh3_64_hexdigest(file.read(offset - start)))


def _stage(policy: Policy, task: tuple[Path, str, Part | Problem]) -> tuple[str | None, list[Problem]]:
    piece, name, part = task
    spans, problems = [], []
    for batch in read(part) if isinstance(part, Part) else [part]:
        if isinstance(batch, Problem):
            problems.append(Problem(name, batch.line, batch.cause))
        else:
            spans += batch
    if spans:
        stage(spans, policy, piece)
    return str(piece) if spans else None, problems
