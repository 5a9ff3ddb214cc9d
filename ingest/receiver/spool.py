"""Requests that were acknowledged and are not in the store yet: one plain OTLP file each, in a folder beside it."""

import os
import secrets
import time
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tracemelon.ingest.readers.wire import Signal
    from tracemelon.queries.span import Span


class Spool:
    def __init__(self, store: Path) -> None:
        self.folder = store.with_name(f".{store.name}.spool")

    def add(self, body: bytes, signal: "Signal", protobuf: bool) -> Path:
        """Returns once the request would outlast a power cut."""
        if not self.folder.exists():
            self.folder.mkdir(mode=0o700, exist_ok=True)
            _sync(self.folder.parent)
        file = self.folder / f"{time.time_ns()}-{secrets.token_hex(4)}.{signal}.{'pb' if protobuf else 'json'}"
        unfinished = file.with_suffix(".unfinished")
        try:
            with os.fdopen(os.open(unfinished, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as out:
                out.write(body)
                out.flush()
                os.fsync(out.fileno())
            unfinished.rename(file)
        finally:
            unfinished.unlink(missing_ok=True)
        _sync(self.folder)
        return file

    def files(self) -> list[Path]:
        """Oldest first."""
        return sorted(file for file in self.folder.glob("*") if file.suffix in (".pb", ".json"))

    def forget_unfinished(self) -> None:
        """A crash can leave half a request, which nobody was told had arrived."""
        for file in self.folder.glob("*.unfinished"):
            file.unlink()

    def set_aside(self, file: Path) -> Path:
        (self.folder / "set-aside").mkdir(mode=0o700, exist_ok=True)
        return file.rename(self.folder / "set-aside" / file.name)


def spooled_spans(file: Path) -> list["Span"]:
    from tracemelon.ingest.readers import read_request

    signal: Signal = "logs" if ".logs" in file.suffixes else "traces"
    return read_request(file.read_bytes(), signal, protobuf=file.suffix == ".pb")[0]


def _sync(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
