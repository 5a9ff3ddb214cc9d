"""A piece of a file that one worker reads on its own."""

import mmap
from pathlib import Path
from typing import Literal

import msgspec

from tracemelon.ingest.limits import MIB

PART_BYTES = 16 * MIB

Format = Literal["json", "protobuf", "frames", "parquet", "arrow"]


class Part(msgspec.Struct, frozen=True):
    source: str  # what messages call the file
    path: str  # where the bytes are, which for unpacked input is in the scratch folder
    format: Format
    start: int  # bytes, or row groups of Parquet
    end: int
    size: int  # its share of the original file's bytes on disk
    head: bytes = b""  # what a piece cut out of a larger document needs around it to be a document again
    tail: bytes = b""
    rows_before: int = 0
    is_whole_file: bool = False

    @property
    def decoded_size(self) -> int:
        """Roughly how much text it holds. Parquet compresses traces about eight times."""
        return 8 * self.size if self.format in ("parquet", "arrow") else self.end - self.start

    def content(self) -> bytes:
        with Path(self.path).open("rb") as file:
            file.seek(self.start)
            return self.head + file.read(self.end - self.start) + self.tail


def release(data: bytes | mmap.mmap) -> None:
    """Lets go of the pages of a mapped file that were looked at, which would otherwise count as our memory."""
    if isinstance(data, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
        data.madvise(mmap.MADV_DONTNEED)


class Cut(msgspec.Struct, frozen=True):
    """A range of bytes, and what to put around it."""

    start: int
    end: int
    head: bytes = b""
    tail: bytes = b""
