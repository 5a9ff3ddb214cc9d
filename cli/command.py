"""How a command ends when it cannot go on: with one line and an exit code, not a traceback."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import click

from tracemelon.cli.terminal import say
from tracemelon.queries.errors import UserError

_INTERRUPTED = 130  # as a shell reports Ctrl-C


class Command(click.Command):
    """For a command whose exit code 1 means something else: `@click.command(cls=Command, error_exit_code=2)`."""

    def __init__(self, *args: Any, error_exit_code: int = 1, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._error_exit_code = error_exit_code

    def invoke(self, ctx: click.Context) -> Any:
        with _ending_plainly(self._error_exit_code):
            return super().invoke(ctx)


class Group(Command, click.Group):
    """Does the same for all the commands in it."""


@contextmanager
def _ending_plainly(exit_code: int) -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has seen enough; click ends quietly
        raise
    except (KeyboardInterrupt, Exception) as error:
        if _was_interrupted(error):
            _end("Interrupted. What was stored is safe.", _INTERRUPTED)
        if isinstance(error, UserError):
            _end(f"Error: {error}", exit_code)
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            _end("Error: The disk is full. What was stored is safe; make room and try again.", exit_code)
        if isinstance(error, OSError):
            cause = os.strerror(error.errno) if error.errno else error
            _end(f"Error: {error.filename}: {cause}." if error.filename else f"Error: {cause}.", exit_code)
        raise


def _was_interrupted(error: BaseException | None) -> bool:
    """DuckDB, and cleaning up after Ctrl-C, raise errors of their own in its place."""
    while error and not isinstance(error, KeyboardInterrupt) and error.args != ("Query interrupted",):
        error = error.__cause__ or error.__context__
    return error is not None


def _end(message: str, exit_code: int) -> NoReturn:
    say(message)
    try:
        sys.stdout.flush()
    except OSError:  # or Python would try again as it exits, and complain
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(exit_code)
