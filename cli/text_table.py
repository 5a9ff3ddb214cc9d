"""Lays out query results for a person to read. Widths are in terminal cells, of which a Korean letter takes two."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

import pyarrow as pa
from rich.cells import cell_len, chop_cells

from tracemelon.queries.cells import as_text, plain_rows
from tracemelon.queries.printable import printable

_LONGEST_CELL = 1_000
_LONGEST_COLUMN = 20_000  # shared among few rows, so that a lone answer or plan shows whole
_NARROWEST_WRAPPED = 36  # keeps ids and times on one line
_GAP = "  "


class TextTable:
    def __init__(self, rows: pa.Table, width: int | None) -> None:
        """With no width, each row is one line."""
        self.is_cut, self._width = False, width
        self._longest = max(_LONGEST_CELL, _LONGEST_COLUMN // max(1, rows.num_rows))
        self._names = [self._cell(name) for name in rows.column_names]
        self._rows = [[self._cell(value) for value in row] for row in plain_rows(rows)]
        is_number = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
        self._to_the_right = [any(test(kind) for test in is_number) for kind in rows.schema.types]

    def lines(self) -> Iterator[str]:
        """Columns that cannot fit the width give way to a block per row."""
        widths = [_widest(column) for column in zip(self._names, *self._rows, strict=True)]
        if (width := self._width) is None:
            return self._columns(widths)
        for limit in range(width, _NARROWEST_WRAPPED - 1, -1):
            narrowed = [min(natural, limit) for natural in widths]
            if sum(narrowed) + len(_GAP) * (len(widths) - 1) <= width:
                return self._columns(narrowed)
        return self._blocks(width)

    def _cell(self, value: object) -> str:
        text = "NULL" if value is None else as_text(value)
        if len(text) > self._longest:
            self.is_cut, text = True, text[: self._longest] + "…"
        text = printable(text.replace("\r\n", "\n")).replace("\t", "\\t")
        return text if self._width else text.replace("\n", "\\n")

    def _columns(self, widths: Sequence[int]) -> Iterator[str]:
        for row in (self._names, ["─" * width for width in widths], *self._rows):
            for line in zip_longest(*map(_wrapped, row, widths), fillvalue=""):
                yield _GAP.join(map(_padded, line, widths, self._to_the_right))

    def _blocks(self, width: int) -> Iterator[str]:
        name_width = min(_widest(self._names), width // 2)
        value_width = max(width - name_width - len(_GAP), 2)
        for number, row in enumerate(self._rows, 1):
            yield f"── row {number:,} ".ljust(width, "─")
            for name, value in zip(self._names, row, strict=True):
                for left, right in zip_longest(_wrapped(name, name_width), _wrapped(value, value_width), fillvalue=""):
                    yield _padded(left, name_width) + _GAP + right


def _widest(cells: Sequence[str]) -> int:
    return max(cell_len(line) for cell in cells for line in cell.split("\n"))


def _padded(text: str, width: int, to_the_right: bool = False) -> str:
    padding = " " * (width - cell_len(text))
    return padding + text if to_the_right else text + padding


def _wrapped(text: str, width: int) -> list[str]:
    """Between words where it can. The standard library's wrapping counts characters, not cells."""
    if "\n" in text:
        return [line for paragraph in text.split("\n") for line in _wrapped(paragraph, width)]
    if cell_len(text) <= width:
        return [text]
    lines: list[str] = []
    for word in text.split(" "):
        if lines and cell_len(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines += chop_cells(word, width)
    return lines
