"""Keeps one bad input from holding up the others that are merged with it."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import duckdb

from tracemelon.queries.errors import UserError

ItemT = TypeVar("ItemT")

# A full disk and the like: no fault of the input, so all of it is tried again later.
STORE_TROUBLE = (OSError, UserError)


def culprits(items: Sequence[ItemT], merge: Callable[[Sequence[ItemT]], None]) -> Iterator[tuple[ItemT, Exception]]:
    """Merges all that can be merged, halving a group that fails, and yields each item that fails alone."""
    if len(items) > 1:
        if _failure(items, merge):
            middle = len(items) // 2
            yield from culprits(items[:middle], merge)
            yield from culprits(items[middle:], merge)
    # Twice, since the first failure may be a worker that was killed from outside.
    elif items and _failure(items, merge) and (error := _failure(items, merge)):
        yield items[0], error


def _failure(items: Sequence[ItemT], merge: Callable[[Sequence[ItemT]], None]) -> Exception | None:
    try:
        merge(items)
    except Exception as error:
        if isinstance(error, STORE_TROUBLE) and not isinstance(error.__cause__, duckdb.OutOfMemoryException):
            raise
        return error
    return None
