"""Lets received requests gather, and merges them in the background."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tracemelon.ingest.limits import MAX_SPOOL_BYTES, MIB
from tracemelon.ingest.readers.wire import Signal
from tracemelon.ingest.receiver.draining import drain
from tracemelon.ingest.receiver.kept_workers import on_kept_workers
from tracemelon.ingest.receiver.spool import Spool
from tracemelon.ingest.store.interface import Store

_GATHER_SECONDS = 2.0  # the longest that a request waits for company
_ENOUGH_BYTES = 12 * MIB  # a group that need not wait
_GROUP_BYTES = 64 * MIB  # bounds the memory of one merge
_LEAST_BYTES = 16 * 1024  # what a tiny request counts as, which bounds the number of files
_RETRY_SECONDS = 5.0
_THREADS = 2  # one stages the next group while the other merges

_log = logging.getLogger(__name__)


class InboxFullError(Exception):
    """Requests come faster than they can be stored."""


class Inbox:
    def __init__(self, store: Store, capacity: int = MAX_SPOOL_BYTES) -> None:
        self.trouble: str | None = None  # why the last merge failed
        self._store, self._spool, self._capacity = store, Spool(store.path), capacity
        self._changed = threading.Condition()
        self._spool.forget_unfinished()
        self._sizes = {file: file.stat().st_size for file in self._spool.files()}  # of all that is not stored yet
        self._waiting = dict.fromkeys(self._sizes, 0.0)  # what no thread has taken, and when it is due
        self._is_stopping = False

    def add(self, body: bytes, signal: Signal, protobuf: bool) -> None:
        """When this returns, the request is safe."""
        size = max(len(body), _LEAST_BYTES)
        with self._changed:
            if sum(self._sizes.values()) + size > self._capacity:
                raise InboxFullError
        file = self._spool.add(body, signal, protobuf)
        with self._changed:
            self._sizes[file] = size
            self._waiting[file] = time.monotonic() + _GATHER_SECONDS
            self._changed.notify_all()

    def flush(self) -> None:
        """Waits until all that was added before now is stored, or until there is `trouble`."""
        with self._changed:
            earlier = set(self._sizes)
            self._waiting = dict.fromkeys(self._waiting, 0.0)
            self._changed.notify_all()
            self._changed.wait_for(lambda: self.trouble or earlier.isdisjoint(self._sizes))

    @contextmanager
    def merging(self) -> Iterator["Inbox"]:
        """Merges in the background, and stores what is left on the way out."""
        threads = [threading.Thread(target=self._merge_until_stopped, daemon=True) for _ in range(_THREADS)]
        for thread in threads:
            thread.start()
        try:
            yield self
        finally:
            self.flush()
            with self._changed:
                self._is_stopping = True
                self._changed.notify_all()
            for thread in threads:
                thread.join()

    def _merge_until_stopped(self) -> None:
        while group := self._next_group():
            trouble = None
            try:
                drain(self._store, [file for file in group if file.exists()], on_kept_workers)
            except Exception as error:
                trouble = f"Received spans are waiting in {self._spool.folder} and cannot be stored yet: {error}"
                if not self.trouble:
                    _log.warning(trouble)
            self._settle(group, trouble)

    def _next_group(self) -> list[Path]:
        """Waits for one. Empty when it is time to stop."""
        with self._changed:
            while not self._is_stopping and (delay := self._seconds_until_due()) != 0:
                self._changed.wait(delay)
            group: list[Path] = []
            size = 0
            while self._waiting and size < _GROUP_BYTES and not self._is_stopping:
                group.append(next(iter(self._waiting)))
                del self._waiting[group[-1]]
                size += self._sizes[group[-1]]
            return group

    def _seconds_until_due(self) -> float | None:
        if not self._waiting:
            return None
        if not self.trouble and sum(map(self._sizes.__getitem__, self._waiting)) >= _ENOUGH_BYTES:
            return 0
        return max(0, next(iter(self._waiting.values())) - time.monotonic())

    def _settle(self, group: list[Path], trouble: str | None) -> None:
        with self._changed:
            self.trouble = trouble
            if trouble:
                self._waiting = dict.fromkeys([*group, *self._waiting], time.monotonic() + _RETRY_SECONDS)
            else:
                for file in group:
                    del self._sizes[file]
            self._changed.notify_all()
