"""Puts the server together, and runs it."""

import socket

import uvicorn

from tracemelon.dashboard.server.current import use_store
from tracemelon.dashboard.server.pages import pages
from tracemelon.ingest.store.local import LocalStore


def serve(store: LocalStore, listener: socket.socket) -> None:
    use_store(store)
    uvicorn.Server(uvicorn.Config(pages(), log_level="warning", timeout_graceful_shutdown=3)).run([listener])
