"""Streams the bytes out of compressed files, archives and UTF-16 text."""

import bz2
import codecs
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any

from isal import igzip, isal_zlib

from tracemelon.ingest.limits import MIB, decompression_allowance
from tracemelon.ingest.readers.problem import Unreadable

ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"

Opener = Callable[[], Any]  # gives a binary stream

_DAMAGE: tuple[Any, ...] = (
    OSError,
    EOFError,
    ValueError,
    NotImplementedError,
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    isal_zlib.error,
    lzma.LZMAError,
)
_CHUNK_BYTES = 32 * 1024  # also the most that is lost in front of a cut


class TooLarge(Unreadable):
    """The input unpacks to more than its allowance, so nothing more of it is read."""


class Allowance:
    """The bytes that one input may still unpack to, shared by everything nested in it."""

    def __init__(self, compressed_bytes: int) -> None:
        self.limit = self.left = decompression_allowance(compressed_bytes)

    def spend(self, count: int) -> None:
        self.left -= count
        if self.left < 0:
            raise TooLarge(f"it unpacks to more than {self.limit // MIB:,} MiB, the limit for input of its size")


def open_zstd(file: IO[bytes]) -> Any:
    import pyarrow as pa

    return pa.CompressedInputStream(file, "zstd")


STREAMS: dict[str, Callable[[IO[bytes]], Any]] = {
    "gzip": igzip.open,  # three times as fast as the standard library's
    "zstd": open_zstd,
    "bzip2": bz2.open,
    "xz": lzma.open,
    "utf-16": lambda file: codecs.EncodedFile(file, "utf-8", "utf-16", errors="replace"),
}


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise Unreadable(f"the compressed data is cut off or damaged ({str(error)[:100]!r})") from None


def chunks(opener: Opener, allowance: Allowance) -> Iterator[bytes]:
    with _reporting_damage(), opener() as stream:
        # read1 hands over what came before a cut, where read would drop it.
        read = stream.read if isinstance(stream, codecs.StreamRecoder) else stream.read1
        while chunk := read(_CHUNK_BYTES):
            allowance.spend(len(chunk))
            yield chunk


def zip_members(file: IO[bytes]) -> Iterator[tuple[str, int, Opener]]:
    """The name, packed size and content of each file that has any."""
    with _reporting_damage(), zipfile.ZipFile(file) as archive:
        for member in archive.infolist():
            if member.file_size:
                yield member.filename, member.compress_size, partial(_open_zip_member, archive, member)


def _open_zip_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & 1:
        raise Unreadable("it is protected by a password; unzip it first")
    return archive.open(member)


def tar_members(file: IO[bytes]) -> Iterator[tuple[str, int, Opener]]:
    with _reporting_damage(), tarfile.open(fileobj=file, mode="r:", errors="replace") as archive:
        for member in archive:
            if member.isfile() and member.size:
                yield member.name, member.size, partial(archive.extractfile, member)


ARCHIVES = {"zip": zip_members, "tar": tar_members}
