"""How much input is accepted. Each limit is far above real use; docs/formats.md states them for users."""

MIB = 2**20
GIB = 2**30

MAX_NESTING = 100  # lists and objects inside one attribute value
MAX_RECORD_BYTES = 256 * MIB  # one span, Collector frame or anything else that cannot be cut into pieces
MAX_ARCHIVE_DEPTH = 4  # compressed files inside compressed files
MAX_FAILURES = 20_000  # how far bad records may outnumber good ones before the rest of a part is given up
MAX_PROBLEMS = 20  # problems named one by one in each part of a file

# Traces shrink 5 to 100 times. Past the first allowance, a file that grows more than this is a decompression bomb.
MAX_EXPANSION = 500
FREE_DECOMPRESSED_BYTES = 256 * MIB
MAX_DECOMPRESSED_BYTES = 64 * GIB

# The server's limits, which docs/team.md states.
MAX_UPLOAD_BYTES = 1 * GIB  # one file dropped on the dashboard, which holds it in memory
MAX_REQUEST_BYTES = 64 * MIB  # one request to the receiver, both as sent and decompressed
MAX_REQUEST_ITEMS = 2_000_000  # its spans, events, attributes and values together
MAX_SPOOL_BYTES = 512 * MIB  # received and not yet merged; past it, senders are told to retry


def decompression_allowance(compressed_bytes: int) -> int:
    """The most bytes that a file of this size may unpack to."""
    return min(max(FREE_DECOMPRESSED_BYTES, MAX_EXPANSION * compressed_bytes), MAX_DECOMPRESSED_BYTES)
