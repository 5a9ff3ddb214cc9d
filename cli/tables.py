"""Query results in the formats of `tracemelon sql`."""

import shutil
from collections.abc import Callable
from typing import BinaryIO

import pyarrow as pa

from tracemelon.cli.terminal import say
from tracemelon.dashboard.ui.formats import counted
from tracemelon.queries.cells import as_text, distinct_names, plain_rows, plain_values, to_json
from tracemelon.queries.printable import STEERS_A_TERMINAL
from tracemelon.queries.spreadsheet import csv_lines

_NOT_IN_PARQUET = ("interval", "union", "struct<>")


def write_table(rows: pa.Table, out: BinaryIO) -> None:
    from tracemelon.cli.text_table import TextTable

    table = TextTable(rows, shutil.get_terminal_size().columns if out.isatty() else None)
    out.writelines(f"{line.rstrip()}\n".encode() for line in table.lines())
    out.flush()
    cut = "; long values are cut (…), and whole with --format json" if table.is_cut else ""
    say(f"{counted(rows.num_rows, 'row')}{cut}")


def write_json(rows: pa.Table, out: BinaryIO) -> None:
    """One array, with an object on each line."""
    names = distinct_names(rows.column_names)
    out.write(b"[")
    for place, row in enumerate(plain_rows(rows)):
        text = to_json(dict(zip(names, row, strict=True))).decode()
        out.write(b",\n" * bool(place) + STEERS_A_TERMINAL.sub(lambda code: f"\\u{ord(code[0]):04x}", text).encode())
    out.write(b"]\n")


def write_csv(rows: pa.Table, out: BinaryIO) -> None:
    out.writelines(csv_lines(rows))


def write_parquet(rows: pa.Table, out: BinaryIO) -> None:
    import pyarrow.parquet as pq

    columns = [_for_parquet(column) for column in rows.columns]
    pq.write_table(pa.Table.from_arrays(columns, distinct_names(rows.column_names)), out, compression="zstd")


def _for_parquet(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind = column.type
    if pa.types.is_timestamp(kind):
        zoned = pa.timestamp(kind.unit, "UTC")
        return pa.chunked_array([chunk.view(zoned) for chunk in column.chunks], zoned)
    if any(name in str(kind) for name in _NOT_IN_PARQUET):
        texts = [[None if value is None else as_text(value) for value in plain_values(c)] for c in column.chunks]
        return pa.chunked_array(texts, pa.string())
    return column


WRITERS: dict[str, Callable[[pa.Table, BinaryIO], None]] = {
    "table": write_table,
    "json": write_json,
    "csv": write_csv,
    "parquet": write_parquet,
}
