"""What can go wrong with a store, in plain words."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from tracemelon.queries.errors import UserError

_NO_ROOM = ("No space left", "not enough space", "quota exceeded", "File too large", "max_temp_directory_size")
_NO_ACCESS = ("Permission denied", "Read-only file system", "Operation not permitted", "Access is denied")
_HELD = ("Could not set lock", "already open in", "used by another process", "file handle conflict")
_DAMAGE = ("Corrupt", "checksum", "Could not read enough bytes", "Serialization Error", "replaying WAL")


class StoreBusyError(UserError):
    """Another process has the store open."""


@contextmanager
def plain_errors(store: Path) -> Iterator[None]:
    """Turns trouble with the disk, the memory or the file into a UserError. A bug keeps its traceback."""
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        raise _explained(cause, store) from error
    except (duckdb.OperationalError, duckdb.FatalException, duckdb.InternalError) as error:
        raise _explained(str(error), store) from error
    except duckdb.Error as error:
        if type(error) is duckdb.Error and "corrupt" in str(error).lower():  # this has no class of its own
            raise _explained(str(error), store) from error
        raise


def _explained(cause: str, store: Path) -> UserError:
    def mentions(*phrases: str) -> bool:
        return any(phrase in cause.replace(str(store), "") for phrase in phrases)

    if mentions(*_HELD):
        return StoreBusyError(f"Another process has {store} open. Try again when it has finished.")
    if mentions(*_NO_ROOM):
        return UserError(f"The disk that holds {store} is full. What was stored is safe; make room and try again.")
    if mentions(*_NO_ACCESS):
        return UserError(
            f"No permission to use {store} or to write in its folder. Allow it, or choose another file with --db."
        )
    if mentions("not a valid DuckDB database"):
        return UserError(f"{store} is not a tracemelon store. Choose another file with --db.")
    if mentions("newer version of DuckDB", "version number"):
        return UserError(f"{store} was written by another version of DuckDB. Upgrade tracemelon to open it.")
    if mentions(*_DAMAGE):
        return UserError(f"{store} is damaged. Restore a backup, or move it away and load your traces again.")
    return UserError(f"Could not use {store}: {cause.splitlines()[0]}")
