"""Loads files and folders into a store."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from xxhash import xxh3_128

from tracemelon.ingest.readers import Part, Problem, read, split
from tracemelon.ingest.store.interface import Merged, Staged, Store, stored_policy
from tracemelon.ingest.store.paths import is_store_file, scratch_folder
from tracemelon.ingest.workers import in_parallel
from tracemelon.queries.span import Span

if TYPE_CHECKING:
    from tracemelon.queries.policy.model import Policy

Progress = Callable[[str, float], None]  # what is being done, and the share of it that is finished

_PARTS_PER_TASK_BYTES = 4 * 2**20  # small files travel together


class Source(msgspec.Struct, frozen=True):
    path: Path
    name: str  # what messages call it


class FileReport(msgspec.Struct):
    name: str
    records: int = 0
    problems: list[Problem] = []
    was_loaded_before: bool = False


class LoadReport(msgspec.Struct):
    files: list[FileReport]
    merged: Merged

    @property
    def problems(self) -> list[Problem]:
        return [problem for file in self.files for problem in file.problems]


class _TaskResult(msgspec.Struct):
    piece: str | None
    size: int
    files: dict[int, FileReport]  # by the file's place among the sources


def sources_in(paths: Iterable[Path]) -> list[Source]:
    """Files as they are, and every file below a folder but hidden ones and stores."""
    found: list[Path] = []
    for path in paths:
        below = sorted(
            file
            for file in (path.rglob("*") if path.is_dir() else ())
            if file.is_file()
            and not any(part.startswith(".") or is_store_file(Path(part)) for part in file.relative_to(path).parts)
        )
        found += below or [path]
    return [Source(path, str(path)) for path in dict.fromkeys(found)]


def load(store: Store, sources: Sequence[Source], progress: Progress = lambda step, share: None) -> LoadReport:
    """Everything that can be read is stored and judged in one transaction; the report names the rest."""
    reports = [FileReport(source.name) for source in sources]
    digests = _new_files(store, sources, reports)
    if not digests:
        return LoadReport(reports, Merged())

    policy, judged_by = stored_policy(store)
    with scratch_folder(store.path) as scratch:
        total, done, pieces = sum(sources[place].path.stat().st_size for place in digests), 0, []
        tasks = enumerate(_tasks(sources, digests, scratch, reports))
        for result in in_parallel(partial(_stage_parts, policy, scratch), tasks):
            add_shares(reports, result.files)
            pieces += [result.piece] if result.piece else []
            done += result.size
            progress("Reading", min(1, done / max(1, total)))
        progress("Judging", 1)
        whole_files = [digest for place, digest in digests.items() if not reports[place].problems]
        return LoadReport(reports, store.merge(Staged(pieces, judged_by, whole_files)))


def _new_files(store: Store, sources: Sequence[Source], reports: list[FileReport]) -> dict[int, str]:
    """The digest of each readable source that has not been loaded before, by its place."""
    loaded = store.loaded_files()
    digests = {}
    for place, source in enumerate(sources):
        if isinstance(digest := digest_of(source, store.path), Problem):
            reports[place].problems.append(digest)
        elif digest in loaded:
            reports[place].was_loaded_before = True
        else:
            digests[place] = digest
    return digests


def digest_of(source: Source, store: Path) -> str | Problem:
    try:
        if source.path.is_dir():
            return Problem(source.name, None, "the folder holds no files")
        if store.exists() and source.path.samefile(store):  # opening it would drop this process's lock on it
            return Problem(source.name, None, "this is the store itself")
        with source.path.open("rb") as file:
            return hashlib.file_digest(file, xxh3_128).hexdigest()
    except OSError as error:
        return Problem(source.name, None, error.strerror or str(error))


def read_parts(parts: list[tuple[int, Part]], shares: dict[int, FileReport]) -> Iterator[Span]:
    """Notes in `shares`, by each file's place, what was read and what was left out."""
    for place, part in parts:
        share = shares.setdefault(place, FileReport(part.source))
        for batch in read(part):
            if isinstance(batch, Problem):
                share.problems.append(batch)
            else:
                share.records += len(batch)
                yield from batch


def add_shares(reports: list[FileReport], shares: dict[int, FileReport]) -> None:
    for place, share in shares.items():
        reports[place].records += share.records
        reports[place].problems += share.problems


def _tasks(
    sources: Sequence[Source], places: Iterable[int], scratch: Path, reports: list[FileReport]
) -> Iterator[list[tuple[int, Part]]]:
    task: list[tuple[int, Part]] = []
    size = 0
    for place in places:
        for part in split(sources[place].path, scratch, sources[place].name):
            if isinstance(part, Problem):
                reports[place].problems.append(part)
                continue
            task.append((place, part))
            size += part.decoded_size
            if size >= _PARTS_PER_TASK_BYTES:
                yield task
                task, size = [], 0
    if task:
        yield task


def _stage_parts(policy: "Policy", scratch: Path, task: tuple[int, list[tuple[int, Part]]]) -> _TaskResult:
    from tracemelon.ingest.staging import stage  # pyarrow and the normal form are needed only where spans are read

    number, parts = task
    files: dict[int, FileReport] = {}
    piece = scratch / f"piece{number}"
    has_spans = stage(read_parts(parts, files), policy, piece)
    return _TaskResult(str(piece) if has_spans else None, sum(part.size for _, part in parts), files)
