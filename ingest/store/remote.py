"""A store that a running server has open. Any method of `Store` becomes one request, which the server `answer`s."""

import http.client
import inspect
import logging
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, cast
from urllib.parse import urlsplit

import msgspec

from tracemelon.ingest.store.interface import Handover, Staged, Store
from tracemelon.ingest.store.paths import work_folder
from tracemelon.queries.errors import UserError

ROUTE = "/_store/"
METHODS = {name: inspect.signature(method) for name, method in inspect.getmembers(Store, callable) if name[0] != "_"}

_GREETING_SECONDS = 2

_log = logging.getLogger(__name__)


class Address(msgspec.Struct, frozen=True):
    url: str
    token: str


class Reply(msgspec.Struct):
    value: Any = None
    error: str | None = None
    warning: str | None = None


def address_file(store: Path) -> Path:
    return store.with_name(f".{store.name}.server")


@contextmanager
def published(store: Path, address: Address) -> Iterator[None]:
    """Tells this user's other commands where the server is."""
    file = address_file(store)
    file.unlink(missing_ok=True)
    with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as out:
        out.write(msgspec.json.encode(address))
    try:
        yield
    finally:
        file.unlink(missing_ok=True)


def find_server(store: Path) -> Address | None:
    """The address of the store's server, if one answers there."""
    try:
        address = msgspec.json.decode(address_file(store).read_bytes(), type=Address)
        _post(address, "policy_source", {}, _GREETING_SECONDS)
    except (OSError, http.client.HTTPException, msgspec.DecodeError):
        return None
    return address


def remote_store(store: Path, address: Address) -> Store:
    return cast(Store, _RemoteStore(store, address))


class _RemoteStore:
    def __init__(self, path: Path, address: Address) -> None:
        self.path, self._address = path, address
        self._warnings: set[str | None] = {None}
        vars(self).update({method: partial(self._call, method) for method in METHODS})

    def _call(self, method: str, /, *args: Any, **kwargs: Any) -> Any:
        _, *arguments = METHODS[method].bind(self, *args, **kwargs).arguments.items()
        try:
            reply = _post(self._address, method, dict(arguments))
        except (OSError, http.client.HTTPException):
            raise UserError(f"The server at {self._address.url} stopped answering. Run the command again.") from None
        if reply.warning not in self._warnings:
            self._warnings.add(reply.warning)
            _log.warning(reply.warning)
        if reply.error:
            raise UserError(reply.error)
        if method == "query":
            import pyarrow as pa

            return pa.ipc.open_stream(reply.value).read_all()
        return msgspec.convert(reply.value, METHODS[method].return_annotation)


def _post(address: Address, method: str, arguments: dict[str, Any], timeout: float | None = None) -> Reply:
    # http.client pays no heed to proxies in the environment, which must never see the token or the traces.
    with closing(http.client.HTTPConnection(urlsplit(address.url).netloc, timeout=timeout)) as connection:
        body = msgspec.msgpack.encode(_tagged(arguments))
        connection.request("POST", ROUTE + method, body, {"Authorization": f"Bearer {address.token}"})
        response = connection.getresponse()
        if response.status != 200:
            raise http.client.HTTPException(response.reason)
        return msgspec.msgpack.decode(response.read(), type=Reply)


def answer(store: Store, method: str, request: bytes) -> Any:
    """The server's side of a call: the value for its `Reply`."""
    parameters = METHODS[method].parameters
    given = msgspec.msgpack.decode(request, type=dict[str, Any], ext_hook=_untagged)
    arguments = {name: msgspec.convert(value, parameters[name].annotation) for name, value in given.items()}
    for argument in arguments.values():
        for path in _paths_in(argument):
            if work_folder(store.path).resolve() not in Path(path).resolve().parents:
                raise UserError("The server takes staged spans only from the store's work folder.")
    value = getattr(store, method)(**arguments)
    return _as_arrow_stream(value) if method == "query" else value


def _paths_in(argument: object) -> list[str]:
    if isinstance(argument, Handover):
        return [argument.folder]
    return argument.pieces if isinstance(argument, Staged) else []


def _as_arrow_stream(table: Any) -> memoryview:
    import pyarrow as pa

    stream = pa.BufferOutputStream()
    with pa.ipc.new_stream(stream, table.schema) as writer:
        writer.write_table(table)
    return memoryview(stream.getvalue())


# A query's parameters have no declared types, so values that MessagePack would turn into text carry theirs along.
_TAGGED_TYPES = (datetime, date, time, timedelta, Decimal)


def _tagged(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _tagged(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_tagged(item) for item in value]
    if type(value) in _TAGGED_TYPES:
        return msgspec.msgpack.Ext(_TAGGED_TYPES.index(type(value)), msgspec.json.encode(value))
    return value


def _untagged(tag: int, text: memoryview) -> Any:
    return msgspec.json.decode(text, type=_TAGGED_TYPES[tag])
