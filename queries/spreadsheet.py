"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pyarrow as pa


def as_csv(table: "pa.Table") -> bytes:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(map(_inert, table.column_names))
    writer.writerows(map(_inert, row) for row in zip(*(column.to_pylist() for column in table.columns), strict=True))
    return out.getvalue().encode("utf-8-sig")


def _inert(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@")) else value
