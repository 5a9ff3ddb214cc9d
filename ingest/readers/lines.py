"""Line numbers, counted only when a problem needs one."""

from functools import lru_cache
from pathlib import Path

from tracemelon.ingest.limits import MIB


def line_at(path: Path, offset: int) -> int:
    """The number of the line that holds the byte at `offset`."""
    blocks, rest = divmod(offset, 4 * MIB)
    version = path.stat().st_mtime_ns
    before = sum(_breaks(path, version, block * 4 * MIB, 4 * MIB) for block in range(blocks))
    return 1 + before + _breaks(path, version, offset - rest, rest)


@lru_cache(maxsize=2**16)  # so that a file with a problem in every part is still counted once
def _breaks(path: Path, version: int, start: int, length: int) -> int:
    with path.open("rb") as file:
        file.seek(start)
        return file.read(length).count(b"\n")
