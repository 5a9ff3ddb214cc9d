"""The store that this process serves. Pages are scripts and take no arguments, so they ask here."""

from tracemelon.ingest.store.local import LocalStore

_store: LocalStore | None = None


def use_store(store: LocalStore) -> None:
    global _store
    _store = store


def current_store() -> LocalStore:
    if _store is None:
        raise RuntimeError("No store is open. Start the dashboard with `tracemelon serve`.")
    return _store
