"""Where a command's data goes."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tracemelon.queries.errors import UserError


@contextmanager
def output_to(path: Path | None, store: Path) -> Iterator[BinaryIO]:
    """The file that `-o` names, or standard output."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
    elif path.exists() and path.samefile(store):
        raise UserError(f"{path} is the store itself. Name another file.")
    else:
        is_device = path.exists() and not path.is_file()
        with path.open("wb") if is_device else new_file(path) as out:
            yield out


@contextmanager
def new_file(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """It takes its name only once it is whole, so a failure leaves what was there before."""
    target = path.resolve()
    partial = target.with_name(f".{target.name}.{secrets.token_hex(4)}.partial")
    try:
        partial.touch(mode, exist_ok=False)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error
    try:
        with partial.open("wb") as out:
            yield out
            out.flush()
            os.fsync(out.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
