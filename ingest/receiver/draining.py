"""Moves spooled requests into the store."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from tracemelon.ingest.limits import MIB
from tracemelon.ingest.receiver.culprits import STORE_TROUBLE, culprits
from tracemelon.ingest.receiver.spool import Spool, spooled_spans
from tracemelon.ingest.staging import stage
from tracemelon.ingest.store.interface import Staged, Store, stored_policy
from tracemelon.ingest.store.paths import scratch_folder
from tracemelon.ingest.workers import in_parallel
from tracemelon.queries.errors import UserError
from tracemelon.queries.policy.model import Policy

Task = tuple[Path, list[Path]]  # a piece to write, and the requests that go into it
Workers = Callable[[Callable[[Task], str], list[Task]], Iterable[str]]

_PIECE_BYTES = 3 * MIB

_log = logging.getLogger(__name__)


def replay(store: Store) -> None:
    """Stores what a server had acknowledged before it was killed."""
    spool = Spool(store.path)
    try:
        drain(store, spool.files())
    except STORE_TROUBLE as error:
        # Not fatal: this may be the command that makes room on the disk.
        _log.warning("Received spans are waiting in %s and cannot be stored yet: %s", spool.folder, error)


def drain(store: Store, files: Sequence[Path], workers: Workers = in_parallel) -> None:
    """Each file is deleted once its merge has committed, or set aside if it cannot be merged."""
    for file, error in culprits(files, partial(_merge, store, workers)):
        kept = Spool(store.path).set_aside(file)
        _log.warning(
            "A received batch could not be stored (%.200r). It is kept for `tracemelon ingest %s`", error, kept
        )


def _merge(store: Store, workers: Workers, files: Sequence[Path]) -> None:
    policy, judged_by = stored_policy(store)
    with scratch_folder(store.path) as scratch:
        tasks = [(scratch / f"piece{number}", group) for number, group in enumerate(_groups(files))]
        store.merge(Staged(list(workers(partial(_stage, policy), tasks)), judged_by))
    for file in files:
        file.unlink()


def _groups(files: Sequence[Path]) -> Iterator[list[Path]]:
    group: list[Path] = []
    size = 0
    for file in files:
        group.append(file)
        size += file.stat().st_size
        if size >= _PIECE_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group


def _stage(policy: Policy, task: Task) -> str:
    piece, files = task
    try:
        spans = [span for file in files for span in spooled_spans(file)]
    except UserError as error:  # it was readable when it came, so the file is damaged, and not the store
        raise ValueError(str(error)) from None
    stage(spans, policy, piece)
    return str(piece)
