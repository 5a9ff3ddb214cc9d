"""Worker processes that stay while a backlog lasts. Starting one costs as much as staging thousands of spans."""

import os
import signal
from collections.abc import Callable, Iterable, Sequence

from loky import get_reusable_executor

from tracemelon.ingest.workers import ResultT, TaskT, core_count, prepare_worker

_IDLE_SECONDS = 60


def on_kept_workers(work: Callable[[TaskT], ResultT], tasks: Sequence[TaskT]) -> Iterable[ResultT]:
    """Results in order. A lone task runs in this process, so a light load starts no worker."""
    if len(tasks) < 2:
        return map(work, tasks)
    pool = get_reusable_executor(core_count(), timeout=_IDLE_SECONDS, initializer=_prepare, initargs=(os.getpid(),))
    return list(pool.map(work, tasks))


def _prepare(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # after Ctrl-C the server still stores what it has received
    prepare_worker(parent)
