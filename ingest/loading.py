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
            for place, share in result.files.items():
                reports[place].records += share.records
                reports[place].problems += share.problems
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
        try:
            digest = _digest(source.path, store.path)
        except (OSError, ValueError) as error:
            reports[place].problems.append(Problem(source.name, None, getattr(error, "strerror", None) or str(error)))
            continue
        reports[place].was_loaded_before = digest in loaded
        if digest not in loaded:
            digests[place] = digest
    return digests


def _digest(path: Path, store: Path) -> str:
    if path.is_dir():
        raise ValueError("the folder holds no files")
    if store.exists() and path.samefile(store):  # opening it would drop this process's lock on it
        raise ValueError("this is the store itself")
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxh3_128).hexdigest()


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
    files = {place: FileReport("") for place, _ in parts}

    def spans() -> Iterator[Span]:
        for place, part in parts:
            for batch in read(part):
                if isinstance(batch, Problem):
                    files[place].problems.append(batch)
                else:
                    files[place].records += len(batch)
                    yield from batch

    piece = scratch / f"piece{number}"
    has_spans = stage(spans(), policy, piece)
    return _TaskResult(str(piece) if has_spans else None, sum(part.size for _, part in parts), files)
