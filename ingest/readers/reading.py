"""Reads one part of a file, or one request, into spans."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from tracemelon.ingest.limits import MAX_PROBLEMS
from tracemelon.ingest.readers.frames import read_frames
from tracemelon.ingest.readers.json_records import JsonRecords, read_record
from tracemelon.ingest.readers.lines import line_at
from tracemelon.ingest.readers.part import Part
from tracemelon.ingest.readers.problem import (
    ACCEPTED,
    GaveUp,
    Metrics,
    Outcome,
    Problem,
    UnknownShape,
    Unreadable,
    while_hopeful,
)
from tracemelon.ingest.readers.wire import Signal
from tracemelon.queries.errors import UserError
from tracemelon.queries.span import Span

BATCH_SPANS = 256  # few enough to stay in the processor's cache until they are staged


def read(part: Part) -> Iterator[list[Span] | Problem]:
    """Batches of spans, and a bounded number of problems for what was left out."""
    batch: list[Span] = []
    failures, is_empty = 0, True
    for outcome in while_hopeful(_outcomes(part)):
        is_empty = False
        if isinstance(outcome, Span):
            batch.append(outcome)
            if len(batch) == BATCH_SPANS:
                yield batch
                batch = []
        elif not isinstance(outcome, Metrics):
            failures += 1
            if failures <= MAX_PROBLEMS or isinstance(outcome, GaveUp):
                yield Problem(part.source, _line(part, outcome.offset), str(outcome))
    if batch:
        yield batch
    if failures > MAX_PROBLEMS:
        yield Problem(part.source, None, f"more problems follow the first {MAX_PROBLEMS} and are not listed")
    if is_empty and part.is_whole_file:
        yield Problem(part.source, None, f"found no spans or log records; {ACCEPTED}")


def read_request(body: bytes, signal: Signal, protobuf: bool) -> tuple[list[Span], list[Problem]]:
    """The records of an OTLP/HTTP request, and a problem for each one rejected. Raises UserError if undecodable."""
    try:
        outcomes = list(while_hopeful(_protobuf(body, signal))) if protobuf else read_record(body.strip() or b"{}")
    except Unreadable as error:
        raise UserError(f"The request cannot be read: {error}.") from None
    if outcomes and isinstance(outcomes[-1], GaveUp):
        raise UserError("The request holds almost nothing but unusable records.")
    if outcomes and all(isinstance(outcome, UnknownShape) for outcome in outcomes):
        raise UserError(f"The request is not OTLP {signal}: {str(outcomes[0]).removesuffix(f'; {ACCEPTED}')}.")
    rejected = (outcome for outcome in outcomes if isinstance(outcome, Unreadable) and type(outcome) is not Metrics)
    spans = [outcome for outcome in outcomes if isinstance(outcome, Span)]
    return spans, [Problem("request", None, str(error)) for error in rejected]


def _outcomes(part: Part) -> Iterator[Outcome]:
    try:
        match part.format:
            case "json":
                yield from JsonRecords(part.content())
            case "frames":
                yield from read_frames(part.content(), part.start)
            case "protobuf":
                yield from _protobuf(part.content())
            case "parquet" | "arrow":
                from tracemelon.ingest.readers.parquet import read_parquet

                yield from read_parquet(part)
    except Unreadable as error:
        yield error
    except OSError as error:
        yield Unreadable(error.strerror or str(error))


def _protobuf(data: bytes, signal: Signal | None = None) -> Iterable[Outcome]:
    from tracemelon.ingest.readers.otlp_protobuf import read_protobuf

    return read_protobuf(data, signal)


def _line(part: Part, offset: int | None) -> int | None:
    if offset is None:
        return None
    try:
        return line_at(Path(part.path), min(part.start + max(offset - len(part.head), 0), part.end - 1))
    except OSError:  # rotated away since it was read
        return None
