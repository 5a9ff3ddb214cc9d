"""Asking the store, with answers kept until it changes."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from tracemelon.dashboard.server.current import current_store
from tracemelon.queries.database import Database

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


def ask(
    query: Callable[Concatenate[Database, Arguments], Answer], /, *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Answer:
    """`query(store, ...)`. Arguments must be hashable, and the answer is shared between visitors: do not change it."""
    store = current_store()
    return cast(Answer, _answer(store, store.version, query, *args, **kwargs))  # type: ignore[arg-type]


@lru_cache(maxsize=128)
def _answer(store: Database, version: int, query: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    return query(store, *args, **kwargs)
