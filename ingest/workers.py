"""Runs a function over many tasks on every core."""

import gc
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain, islice
from typing import TypeVar

TaskT = TypeVar("TaskT")
ResultT = TypeVar("ResultT")

_MOST_WORKERS = 8  # each holds about 200 MB


def core_count() -> int:
    from loky import cpu_count  # heeds a container's limit

    return min(int(cpu_count()), _MOST_WORKERS)


def in_parallel(work: Callable[[TaskT], ResultT], tasks: Iterable[TaskT]) -> Iterator[ResultT]:
    """Results in order. Tasks are drawn only as workers free up, and a lone task runs in this process."""
    remaining = iter(tasks)
    first = list(islice(remaining, 2))
    if len(first) < 2:
        yield from map(work, first)
        return

    # Unlike multiprocessing, loky starts its workers without running __main__ again, which may be a Streamlit page.
    from loky import ProcessPoolExecutor

    workers = core_count()
    pool = ProcessPoolExecutor(workers, initializer=prepare_worker, initargs=(os.getpid(),))
    running: deque[Future[ResultT]] = deque()
    try:
        for task in chain(first, remaining):
            running.append(pool.submit(work, task))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(kill_workers=True)


def collect_garbage_rarely() -> None:
    """Spans hold no cycles, and collecting among them is a fifth of the time."""
    gc.set_threshold(1_000_000)


def prepare_worker(parent: int) -> None:
    collect_garbage_rarely()
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _exit_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)
