"""Parquet files: checks the layout, cuts by row groups, and hands the rows to the reader that JSON rows use."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from tracemelon.ingest.readers import part as parts
from tracemelon.ingest.readers.arrow_values import python_values
from tracemelon.ingest.readers.documents import read_document
from tracemelon.ingest.readers.layout import layout_of
from tracemelon.ingest.readers.names import HOLDERS, Row, fold
from tracemelon.ingest.readers.otlp_typed import Request, read_typed
from tracemelon.ingest.readers.part import Part
from tracemelon.ingest.readers.problem import ACCEPTED, Outcome, Unreadable, listed
from tracemelon.ingest.readers.unpacking import Allowance

_BATCHES_PER_PART = 16
_METRIC_COLUMNS = {"metricname", "resourcemetrics"}


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        if getattr(error, "errno", None):  # the disk's fault, not the file's
            raise
        raise Unreadable(f"the Parquet file is cut off or damaged ({str(error)[:120]!r})") from None


def split_parquet(path: Path, source: str, new_file: Callable[[], Path], allowance: Allowance) -> Iterator[Part]:
    with _reporting_damage(), path.open("rb") as handle, pq.ParquetFile(handle, buffer_size=2**20) as file:
        names = tuple(file.schema_arrow.names)
        if _METRIC_COLUMNS & set(map(fold, names)) and not HOLDERS.columns(names):
            return
        _check_layout(names)
        bytes_per_row = path.stat().st_size / max(file.metadata.num_rows, 1)

        def part(start: int, end: int, before: int, rows: int, spilled: Path | None = None) -> Part:
            size = int(rows * bytes_per_row)
            return Part(
                source, str(spilled or path), "arrow" if spilled else "parquet", start, end, size, rows_before=before
            )

        before = 0
        for start, end, rows, weight in _runs(file, allowance):
            if weight <= 2 * parts.PART_BYTES:
                yield part(start, end, before, rows)
                before += rows
                continue
            # A row group can only be read from its start, so a large one is decoded here, once, and handed on.
            for batches in _slices(file, range(start, end), allowance):
                spilled, count = new_file(), sum(map(len, batches))
                with pa.ipc.new_stream(str(spilled), batches[0].schema) as writer:
                    for batch in batches:
                        writer.write_batch(batch)
                yield part(0, 0, before, count, spilled)
                before += count
        if not before:
            raise Unreadable("the Parquet file has no rows")


def _check_layout(names: tuple[str, ...]) -> None:
    if {"TraceID", "rs"} <= set(names):
        raise Unreadable("this is a block of Tempo's own storage; export the traces from Tempo as JSON instead")
    layout = layout_of(names)
    if not (layout.is_span or layout.is_log or HOLDERS.columns(names)):
        raise Unreadable(
            f"found Parquet with the columns {listed(names)}, but none for a span's trace id, span id and name; "
            f"{ACCEPTED}"
        )


def _runs(file: Any, allowance: Allowance) -> Iterator[tuple[int, int, int, int]]:
    """Runs of row groups that fill a part: first, one past the last, rows and estimated bytes."""
    start = rows = weight = 0
    for index in range(file.num_row_groups):
        group = file.metadata.row_group(index)
        if group.total_byte_size > allowance.left:
            allowance.spend(group.total_byte_size)
        rows += group.num_rows
        weight += _weight(file, index)
        if weight >= parts.PART_BYTES or index + 1 == file.num_row_groups:
            yield start, index + 1, rows, weight
            start, rows, weight = index + 1, 0, 0


def _weight(file: Any, index: int) -> int:
    """About how many bytes a row group decodes to. Its own figure counts a repeated value once."""
    group, most_values = file.metadata.row_group(index), 0
    # On damaged metadata, pyarrow's column() aborts the process, while reading raises. The reader reports it later.
    with suppress(Unreadable), _reporting_damage():
        if next(file.iter_batches(1, [index], use_threads=False), None):
            most_values = max(group.column(column).num_values for column in range(group.num_columns))
    return int(max(group.total_byte_size, group.num_rows * 1024, most_values * 128))


def _batches(file: Any, groups: range) -> Any:
    """A row can be one span or a whole request, so the rows in a batch go by their weight."""
    rows = sum(file.metadata.row_group(index).num_rows for index in groups)
    rows_per_part = parts.PART_BYTES * rows // (sum(_weight(file, index) for index in groups) + 1)
    return file.iter_batches(max(rows_per_part // _BATCHES_PER_PART, 1), groups, use_threads=False)


def _slices(file: Any, groups: range, allowance: Allowance) -> Iterator[list[Any]]:
    batches, weight = [], 0
    for batch in _batches(file, groups):
        allowance.spend(batch.nbytes)
        batches.append(batch)
        weight += batch.nbytes
        if weight >= parts.PART_BYTES:
            yield batches
            batches, weight = [], 0
    if batches:
        yield batches


def read_parquet(part: Part) -> Iterator[Outcome]:
    number = part.rows_before
    for names, columns in _columns(part):
        for values in zip(*columns, strict=True):
            number += 1
            row = dict(zip(names, values, strict=True))
            for outcome in _read_request(row) if "resourceSpans" in row else read_document(row):
                yield outcome.within(f"row {number}") if isinstance(outcome, Unreadable) else outcome


def _read_request(row: Row) -> Iterable[Outcome]:
    with suppress(msgspec.ValidationError, Unreadable, RecursionError):
        return read_typed(msgspec.convert(row, Request, strict=False))
    return read_document(row)


def _columns(part: Part) -> Iterator[tuple[list[str], list[list[Any]]]]:
    with _reporting_damage(), Path(part.path).open("rb") as handle:
        if part.format == "arrow":
            batches = pa.ipc.open_stream(handle)
        else:
            batches = _batches(pq.ParquetFile(handle), range(part.start, part.end))
        for batch in batches:
            yield batch.schema.names, [python_values(column) for column in batch.columns]
