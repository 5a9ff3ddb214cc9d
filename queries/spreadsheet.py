"""CSV that is safe to open in a spreadsheet, or to print."""

import codecs
import csv
import io
from collections.abc import Iterator
from itertools import chain
from typing import Any

import pyarrow as pa

from tracemelon.queries.cells import as_text, plain_rows
from tracemelon.queries.printable import printable

_STARTS_A_FORMULA = tuple("=+-@＝＋－＠")


def as_csv(table: pa.Table) -> bytes:
    """A file to download. Without the byte-order mark, Excel does not take it for UTF-8."""
    return codecs.BOM_UTF8 + b"".join(csv_lines(table))


def csv_lines(table: pa.Table) -> Iterator[bytes]:
    for row in chain([table.column_names], plain_rows(table)):
        line = io.StringIO()
        csv.writer(line, lineterminator="\n").writerow(map(_cell, row))
        yield line.getvalue().encode()


def _cell(value: Any) -> str:
    text = "" if value is None else printable(as_text(value).replace("\r\n", "\n"))
    could_run = isinstance(value, str) and text.lstrip().startswith(_STARTS_A_FORMULA)
    return f"'{text}" if could_run else text
