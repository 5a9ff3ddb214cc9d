"""Parquet files: checks the layout, cuts by row groups, and hands the rows to the reader that JSON rows use."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from tracemelon.ingest.readers import part as parts
from tracemelon.ingest.readers.arrow_values import python_values
from tracemelon.ingest.readers.documents import Outcome, read_document
from tracemelon.ingest.readers.layout import layout_of
from tracemelon.ingest.readers.names import HOLDERS, fold
from tracemelon.ingest.readers.part import Part
from tracemelon.ingest.readers.problem import ACCEPTED, Unreadable, listed
from tracemelon.ingest.readers.unpacking import Allowance

_BATCH_ROWS = 512
_LEAST_ROW_BYTES = 1024  # Parquet's own sizes count a repeated value once, so they can be far too small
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
        for start, end, rows, weight in _runs(file.metadata, allowance):
            if weight <= 2 * parts.PART_BYTES:
                yield part(start, end, before, rows)
                before += rows
                continue
            # A row group can only be read from its start, so a large one is decoded here, once, and handed on.
            for batches in _slices(file, list(range(start, end)), allowance):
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


def _runs(metadata: Any, allowance: Allowance) -> Iterator[tuple[int, int, int, int]]:
    """Runs of row groups that fill a part: first, one past the last, rows and estimated bytes."""
    start = rows = weight = 0
    for index in range(metadata.num_row_groups):
        group = metadata.row_group(index)
        if group.total_byte_size > allowance.left:
            allowance.spend(group.total_byte_size)
        rows += group.num_rows
        weight += max(group.total_byte_size, group.num_rows * _LEAST_ROW_BYTES)
        if weight >= parts.PART_BYTES or index + 1 == metadata.num_row_groups:
            yield start, index + 1, rows, weight
            start, rows, weight = index + 1, 0, 0


def _slices(file: Any, groups: list[int], allowance: Allowance) -> Iterator[list[Any]]:
    batches, weight = [], 0
    for batch in file.iter_batches(_BATCH_ROWS, groups, use_threads=False):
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
            for outcome in read_document(dict(zip(names, values, strict=True))):
                yield outcome.within(f"row {number}") if isinstance(outcome, Unreadable) else outcome


def _columns(part: Part) -> Iterator[tuple[list[str], list[list[Any]]]]:
    with _reporting_damage(), Path(part.path).open("rb") as handle:
        if part.format == "arrow":
            batches = pa.ipc.open_stream(handle)
        else:
            batches = pq.ParquetFile(handle).iter_batches(_BATCH_ROWS, range(part.start, part.end), use_threads=False)
        for batch in batches:
            yield batch.schema.names, [python_values(column) for column in batch.columns]
