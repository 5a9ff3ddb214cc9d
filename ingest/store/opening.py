"""The one way that commands reach a store."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tracemelon.ingest.store.interface import Store
from tracemelon.ingest.store.local import LocalStore


@contextmanager
def open_store(path: Path, read_only: bool = False) -> Iterator[Store]:
    path.parent.mkdir(parents=True, exist_ok=True)
    if read_only and path.exists():
        with closing(LocalStore(path, read_only=True)) as store:
            if store.is_up_to_date():
                yield store
                return
    with closing(LocalStore(path)) as store:
        yield store
