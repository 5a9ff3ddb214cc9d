"""Exports the spans of a selection from a store, in bounded memory."""

import json
from collections.abc import Iterator, Sequence
from typing import BinaryIO, Literal

from tracemelon.ingest.batching import in_batches
from tracemelon.ingest.export import write_otlp_json, write_parquet
from tracemelon.ingest.readers.logs import log_span
from tracemelon.ingest.records import as_spans
from tracemelon.ingest.store.elsewhere import spans_in
from tracemelon.queries.database import Database, sql_file
from tracemelon.queries.errors import UserError
from tracemelon.queries.selection import Selection, query_selected
from tracemelon.queries.span import Span

ExportFormat = Literal["otlp", "parquet"]

_WRITERS = {"otlp": write_otlp_json, "parquet": write_parquet}
_BATCH_BYTES = 16 * 2**20  # a trace is never split, so a batch can be larger by one trace
_SPANS_FROM_ELSEWHERE = 8192  # at a time


def export_selection(
    database: Database, selection: Selection, export_format: ExportFormat, out: BinaryIO, ids: Sequence[str] = ()
) -> int:
    """Writes the selected sessions whole, and returns the number of spans and log records.

    `ids` narrows the selection to those sessions or traces. With no filter, traces that are no session come too.
    """
    if ids and (unknown := database.query(sql_file("export/unknown_ids"), {"ids": list(ids)})["id"].to_pylist()):
        raise UserError(f"No session or trace has the id {', '.join(unknown)}.")
    batches = query_selected(
        database,
        "export/batches",
        selection,
        ids=list(ids) or None,
        everything=not selection.filters(),
        batch_bytes=_BATCH_BYTES,
    )
    written = 0

    def spans() -> Iterator[list[Span]]:
        nonlocal written
        for batch in batches.to_pylist():
            for found in _spans_of(database, **batch):
                written += len(found)
                yield [_as_it_came(span) if span.is_log else span for span in found]

    _WRITERS[export_format](spans(), out)
    return written


def _spans_of(database: Database, trace_ids: str, file: str | None) -> Iterator[list[Span]]:
    if file is None:
        yield as_spans(database.query(sql_file("export/records"), {"trace_ids": trace_ids}))
    else:
        yield from in_batches(spans_in(file, json.loads(trace_ids)), _SPANS_FROM_ELSEWHERE)


def _as_it_came(log: Span) -> Span:
    """The store makes up a trace for a log record that has none. Its id, a digest of what was read, tells."""
    stray = log_span("", log.parent_span_id or "", log.name, log.start_ns, log.attributes, log.resource, log.scope)
    return stray if stray.span_id == log.span_id else log
