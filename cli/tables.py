"""Query results in the formats of `tracemelon sql`."""

from collections.abc import Callable
from typing import BinaryIO

import msgspec
import pyarrow as pa


def write_json(rows: pa.Table, out: BinaryIO) -> None:
    out.write(msgspec.json.Encoder(decimal_format="number", enc_hook=str).encode(rows.to_pylist()) + b"\n")


WRITERS: dict[str, Callable[[pa.Table, BinaryIO], None]] = {"json": write_json}
