"""The files that belong to a store."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from tracemelon.queries.errors import UserError

if TYPE_CHECKING:
    from filelock import BaseFileLock

SPARK_SUFFIX = ".tracemelon"  # marks a folder of Spark's output, so that loading the folder around it skips it


def default_store(name: str = "traces") -> Path:
    return user_data_path("tracemelon") / f"{name}.duckdb"


def require_store(store: Path) -> None:
    """For commands that have no use for a new, empty store."""
    if not store.exists():
        raise UserError(f"There is no store at {store}. Load traces with `tracemelon ingest`, or name one with --db.")


def write_ahead_log(store: Path) -> Path:
    return store.with_name(f"{store.name}.wal")


def size_on_disk(store: Path) -> int:
    return sum(file.stat().st_size for file in (store, write_ahead_log(store.resolve())) if file.exists())


def work_folder(store: Path) -> Path:
    """For staged spans and spills. It lies beside the store, where there is room for them and the server finds them."""
    return store.with_name(f".{store.name}.work")


def is_store_file(path: Path) -> bool:
    return ".duckdb" in path.suffixes or path.suffix in (".wal", SPARK_SUFFIX)


def work_lock(store: Path, name: str) -> "BaseFileLock":
    """A lock that the system releases when its holder dies."""
    from filelock import FileLock  # slow to import, and commands that only read take no lock

    work_folder(store).mkdir(mode=0o700, exist_ok=True)
    return FileLock(work_folder(store) / f"{name}.lock", mode=0o600, thread_local=False)


@contextmanager
def scratch_folder(store: Path) -> Iterator[Path]:
    """An empty, private folder. It is locked while in use, which tells it from one that a killed process left."""
    from tracemelon.ingest.store.errors import plain_errors  # imports DuckDB, which --help does without

    folder = work_folder(store) / f"scratch-{secrets.token_hex(8)}"
    with plain_errors(store):
        remove_abandoned_scratch(store)
        lock = work_lock(store, folder.name)
        lock.acquire()
    try:
        with plain_errors(store):
            folder.mkdir(mode=0o700)
        yield folder
    finally:
        lock.release()
        _remove_scratch(folder)


def remove_abandoned_scratch(store: Path) -> None:
    for folder in work_folder(store).glob("scratch-*/"):
        with suppress(TimeoutError):
            work_lock(store, folder.name).acquire(blocking=False).lock.release()
            _remove_scratch(folder)


def _remove_scratch(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.with_suffix(".lock").unlink()
