"""The store's file, open in DuckDB. DuckDB admits one writing process, and one instance in it."""

import glob
import os
import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from tracemelon.ingest.store import schema
from tracemelon.ingest.store.paths import (
    remove_abandoned_scratch,
    require_store,
    work_folder,
    work_lock,
    write_ahead_log,
)
from tracemelon.queries.database import connect, quoted
from tracemelon.queries.errors import UserError

# Small row groups keep an import's memory low and let a look-up skip more. DuckDB does not remember the setting.
WRITABLE = "TYPE duckdb, ROW_GROUP_SIZE 16384, STORAGE_VERSION 'v2.0.0'"
_READ_ONLY = "TYPE duckdb, READ_ONLY"
_CACHE_SIZE = "64MiB"  # the system's own file cache holds the rest
# By default DuckDB holds half a million rows per thread before it writes a partition: 1.3 GB more at a million spans.
_FRUGAL: dict[str, str | int | bool] = {"preserve_insertion_order": False, "partitioned_write_flush_threshold": 2048}


class StoreFile:
    def __init__(self, path: Path, read_only: bool) -> None:
        if "?" in str(path):  # DuckDB takes the rest for a URL's query, and would put the log elsewhere
            raise UserError(f"A store's path cannot hold a question mark: {path}. Choose another with --db.")
        self._path, self._read_only = path, read_only
        self._turnstile = threading.Lock()  # held to keep new cursors out
        self._idle = threading.Condition()
        self._cursors = 0
        self._is_closed = self._is_broken = False
        if read_only:
            require_store(path)
            self._instance = self._open()
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        with work_lock(path, "opening"):
            self._instance = self._open()
        remove_abandoned_scratch(path)

    def close(self) -> None:
        self._is_closed = True
        self._instance.close()

    @contextmanager
    def cursor(self) -> Iterator[DuckDBPyConnection]:
        """Must not be nested in one thread."""
        with self._turnstile:
            if self._is_broken and not self._is_closed:
                self._reopen()
            with self._idle:
                self._cursors += 1
        try:
            with self._instance.cursor() as cursor:
                yield cursor.execute("USE store; SET enable_progress_bar = false")
        except (duckdb.FatalException, duckdb.IOException, duckdb.TransactionException):
            self._is_broken = True  # after a checkpoint on a full disk, for one, the instance answers nothing more
            raise
        finally:
            with self._idle:
                self._cursors -= 1
                if not self._cursors:
                    self._shrink_cache()
                self._idle.notify_all()

    def prepare_log(self) -> None:
        """DuckDB would create its log readable by all, but it appends to one that exists."""
        with suppress(FileExistsError):
            write_ahead_log(self._path).touch(mode=0o600, exist_ok=False)

    def replace_with(self, replacement: Path) -> None:
        """A crash at any moment leaves one file or the other, whole. The caller keeps writers out."""
        shutil.copymode(self._path, replacement)
        with self._turnstile:
            self._reopen(replacement)

    def _shrink_cache(self) -> None:
        """DuckDB keeps every block that it reads or writes, up to 80% of the machine's memory.

        A low limit would fail large imports and queries, so it is lowered only for a moment, while none is running.
        """
        with suppress(duckdb.Error):
            self._instance.execute(f"SET memory_limit = '{_CACHE_SIZE}'; SET memory_limit = '{self._memory_limit}'")

    def _reopen(self, replacement: Path | None = None) -> None:
        with self._idle:
            self._idle.wait_for(lambda: not self._cursors)
        with work_lock(self._path, "opening"):
            self._is_broken = True  # if what follows fails, the next cursor tries again
            if replacement:
                self._instance.execute("CHECKPOINT store")  # the old file must be whole without its log
            self._instance.close()
            if replacement:
                _move_in(replacement, self._path)
            self._instance = self._open()
            self._is_broken = False

    def _open(self) -> DuckDBPyConnection:
        spill = work_folder(self._path) / f"spill-{secrets.token_hex(8)}"
        instance = connect(temp_directory=str(spill), **_FRUGAL)
        try:
            if self._read_only:
                self._attach_for_reading(instance)
            else:
                self._attach_for_writing(instance)
            self._lock_down(instance)
            [(self._memory_limit,)] = instance.execute("SELECT current_setting('memory_limit')").fetchall()
        except BaseException:
            instance.close()
            raise
        return instance

    def _attach_for_reading(self, instance: DuckDBPyConnection) -> None:
        instance.execute(f"ATTACH {quoted(self._path)} AS store ({_READ_ONLY}); USE store")
        schema.format_version(instance, self._path)
        with suppress(OSError):  # in a read-only folder, a query just cannot spill
            work_folder(self._path).mkdir(mode=0o700, exist_ok=True)

    def _attach_for_writing(self, instance: DuckDBPyConnection) -> None:
        if self._path.exists() and self._path.stat().st_size:
            self._attach_for_reading(instance)  # first, so that a file that is not ours to change stays as it is
            instance.execute("USE memory; DETACH store")
        else:
            self._create(instance)
        instance.execute(f"ATTACH {quoted(self._path)} AS store ({WRITABLE})")
        for spill in work_folder(self._path).glob("spill*"):  # no other process has the store open now
            shutil.rmtree(spill, ignore_errors=True)

    def _create(self, instance: DuckDBPyConnection) -> None:
        """Elsewhere first, so that the store is never half-written or readable by others."""
        new = work_folder(self._path) / "new"
        new.unlink(missing_ok=True)
        instance.execute(f"ATTACH {quoted(new)} AS new ({WRITABLE}); DETACH new")
        new.chmod(0o600)
        _move_in(new, self._path)

    def _lock_down(self, instance: DuckDBPyConnection) -> None:
        work = str(work_folder(self._path))
        instance.execute(
            f"SET allowed_directories = [{quoted(work)}, {quoted(glob.escape(work))}];"
            "SET enable_external_access = false;"
            "SET GLOBAL TimeZone = 'UTC';"
            "SET allowed_configs = ['enable_progress_bar', 'memory_limit'];"
            "SET lock_configuration = true"
        )


def _move_in(file: Path, store: Path) -> None:
    write_ahead_log(store).unlink(missing_ok=True)
    file.replace(store)
    if os.name == "posix":  # the new name must reach the disk before a log that belongs to it does
        folder = os.open(store.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
