"""Tells what a file is from its first bytes."""

import re

SNIFFED_BYTES = 4096

_SIGNATURES = {
    "parquet": rb"PAR1",
    "gzip": rb"\x1f\x8b",
    "zstd": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
    "bzip2": rb"BZh[1-9]1AY",
    "xz": rb"\xfd7zXZ\x00",
    "zip": rb"PK(?:\x03\x04|\x05\x06)",
    "tar": rb".{257}ustar(?:\x00|  \x00)",
    "utf-16": rb"\xff\xfe|\xfe\xff",
    "litter": rb"\x00\x05\x16\x07|\x00\x00\x00\x01Bud1",  # the "._" and ".DS_Store" files of macOS
    "frames": rb"(?:\x00{4})*+[\x00-\x08]...(?:\x28\xb5\x2f\xfd|\n|\{)",
    # A request opens with the byte of a line break, but soon has a tag that text never holds.
    "protobuf": rb"\n[^\x12]*\x12",
    "json": rb"(?:\xef\xbb\xbf)?\s*[\[{]|[^\x00]*\Z",
}
_PATTERNS = {kind: re.compile(pattern, re.DOTALL) for kind, pattern in _SIGNATURES.items()}


def sniff(head: bytes) -> str:
    """A key of the table above, or "binary". Any text counts as "json", since records may follow other output."""
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.match(head)), "binary")
