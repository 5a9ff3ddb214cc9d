"""Spans on their way into the store: pairs of Parquet files, written outside the process that owns it.

`<name>.records` holds the raw spans and `<name>.normal` their normal form, row for row.
"""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from tracemelon.ingest.records import as_records, as_spans
from tracemelon.queries.normal_form.model import NormalSpan
from tracemelon.queries.normal_form.normaliser import Normaliser
from tracemelon.queries.normal_form.table import as_table
from tracemelon.queries.policy.model import Policy
from tracemelon.queries.span import Span

_ROWS_PER_GROUP = 2048  # a reader holds a whole group in memory


def stage(spans: Sequence[Span], policy: Policy, piece: Path) -> None:
    # The normal form comes first: it gives stray log records their trace.
    write_normal_form(spans, policy, piece)
    _write(as_records(spans), piece.with_suffix(".records"), _ROWS_PER_GROUP)


def write_normal_form(spans: Sequence[Span], policy: Policy, piece: Path) -> None:
    normalise = Normaliser(policy).normalise
    _write(as_table([normalise(span) for span in spans], NormalSpan), piece.with_suffix(".normal"))


def normalise_again(policy: Policy, piece: Path) -> None:
    """Writes the normal form of a piece that has only its records."""
    with pq.ParquetFile(piece.with_suffix(".records")) as records:
        spans = [span for batch in records.iter_batches(_ROWS_PER_GROUP, use_threads=False) for span in as_spans(batch)]
    write_normal_form(spans, policy, piece)


def _write(table: pa.Table, path: Path, rows_per_group: int | None = None) -> None:
    pq.write_table(table, path, rows_per_group, compression="lz4", use_dictionary=False, write_statistics=False)
