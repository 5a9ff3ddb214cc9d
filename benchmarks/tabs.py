"""Speaks to the dashboard as a browser's tab does, without drawing anything."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect


@contextmanager
def open_tab(url: str) -> Iterator[Callable[[str], None]]:
    """A function that shows an address such as `sessions?verdict=erroring`, and returns when all of it has come."""
    with connect(f"ws{url.removeprefix('http')}/_stcore/stream", proxy=None, max_size=None) as socket:

        def show(address: str) -> None:
            page, _, query = address.partition("?")
            socket.send(BackMsg(rerun_script={"page_name": page, "query_string": query}).SerializeToString())
            while not (message := ForwardMsg.FromString(socket.recv(timeout=120))).HasField("script_finished"):
                if error := message.delta.new_element.exception.type:
                    raise click.ClickException(f"/{address} raised {error}.")

        yield show
