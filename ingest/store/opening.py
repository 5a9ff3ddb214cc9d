"""The one way that commands reach a store: the file itself, or the server that has it open."""

import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from tracemelon.ingest.receiver.spool import Spool
from tracemelon.ingest.store.errors import StoreBusyError, plain_errors
from tracemelon.ingest.store.interface import Store
from tracemelon.ingest.store.local import LocalStore
from tracemelon.ingest.store.remote import Address, address_file, find_server, remote_store
from tracemelon.queries.errors import UserError

_RETRY_SECONDS = 0.2

_log = logging.getLogger(__name__)


@contextmanager
def open_store(path: Path, read_only: bool = False) -> Iterator[Store]:
    found = _reach(path.resolve(), read_only)
    if isinstance(found, Address):
        yield remote_store(path.resolve(), found)
        return
    with closing(found):
        if Spool(found.path).files():
            from tracemelon.ingest.receiver.draining import replay  # heavy, and needed only after a crash

            replay(found)
        yield found


@contextmanager
def own_store(path: Path) -> Iterator[LocalStore]:
    """For the server, which needs the file itself, and replays the spool in the background."""
    found = _reach(path.resolve(), read_only=False)
    if isinstance(found, Address):
        raise UserError(f"A dashboard is already open on {path}, at {found.url}")
    with closing(found):
        yield found


def _reach(path: Path, read_only: bool) -> LocalStore | Address:
    """The file comes first: a killed server leaves its address behind, and another program may have the port now."""
    has_said = False
    while True:
        with suppress(StoreBusyError):
            store = _open_file(path, read_only)
            with suppress(OSError):
                address_file(path).unlink()
            return store
        if address := find_server(path):
            return address
        if not has_said:
            _log.warning("Waiting for another program to finish with %s (Ctrl-C gives up) …", path)
            has_said = True
        time.sleep(_RETRY_SECONDS)


def _open_file(path: Path, read_only: bool) -> LocalStore:
    if read_only and path.exists() and not Spool(path).files():
        with ExitStack() as cleanup:
            store = cleanup.enter_context(closing(LocalStore(path, read_only=True)))
            if store.is_up_to_date():
                cleanup.pop_all()
                return store
    with plain_errors(path):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    return LocalStore(path)
