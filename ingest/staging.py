"""Spans on their way into the store: pairs of Parquet files, written outside the process that owns it.

`<name>.records` holds the raw spans and `<name>.normal` their normal form, row for row.
"""

from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from tracemelon.ingest.batching import in_batches
from tracemelon.ingest.records import as_records, as_spans
from tracemelon.queries.database import parquet_files
from tracemelon.queries.normal_form.normaliser import Normaliser
from tracemelon.queries.normal_form.table import normal_form
from tracemelon.queries.policy.model import Policy
from tracemelon.queries.span import Span

_SPANS_AT_A_TIME = 256  # they stay in the processor's cache from one pass to the next
_BYTES_PER_GROUP = 4 * 2**20  # a reader holds a whole row group in memory


def stage(spans: Iterable[Span], policy: Policy, piece: Path) -> bool:
    """Whether there were any spans; without them, nothing is written."""
    normaliser, normal, records = Normaliser(policy), [], []
    for batch in in_batches(spans, _SPANS_AT_A_TIME):
        normal.append(normal_form(batch, normaliser))  # first, because it gives stray log records their trace
        records.append(as_records(batch))
    if records:
        _write(normal, piece.with_suffix(".normal"))
        _write(records, piece.with_suffix(".records"))
    return bool(records)


def normalise_again(policy: Policy, piece: Path) -> None:
    """Writes the normal form of a piece that has only its records."""
    normaliser = Normaliser(policy)
    with pq.ParquetFile(piece.with_suffix(".records")) as records:
        batches = records.iter_batches(_SPANS_AT_A_TIME, use_threads=False)
        _write([normal_form(as_spans(batch), normaliser) for batch in batches], piece.with_suffix(".normal"))


def piece_files(pieces: Iterable[Path], suffix: str) -> str:
    """A table expression for one side of these pieces."""
    return parquet_files(piece.with_suffix(suffix) for piece in pieces)


def _write(tables: list[pa.Table], path: Path) -> None:
    table = pa.concat_tables(tables)
    rows_per_group = max(1, len(table) * _BYTES_PER_GROUP // table.nbytes)
    pq.write_table(table, path, rows_per_group, compression="lz4", use_dictionary=False, write_statistics=False)
