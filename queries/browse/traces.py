"""Traces, a page at a time, whether or not they belong to a session."""

from datetime import datetime

import msgspec

from tracemelon.queries.browse.order import Order
from tracemelon.queries.database import Database
from tracemelon.queries.selection import Selection, fetch_selected

SORTS = ("time", "duration", "spans")


class TraceFilter(msgspec.Struct, frozen=True):
    selection: Selection
    kind: str | None = None  # red or no_session
    text: str = ""  # in the name, or the beginning of the id


class TraceRow(msgspec.Struct, frozen=True):
    trace_id: str
    session_id: str | None
    name: str | None
    service: str | None
    start_time: datetime | None
    duration_ms: float | None
    spans: int
    red_spans: int
    verdict: str | None  # of its run
    question: str | None
    total: int  # traces on all pages


def trace_page(database: Database, wanted: TraceFilter, order: Order, skipped: int, most: int) -> list[TraceRow]:
    of_sessions = wanted.selection.but(since=None, until=None, service=None)
    return fetch_selected(
        database,
        "browse/traces",
        TraceRow,
        of_sessions,
        needs_session=bool(of_sessions.filters()),
        trace_since=wanted.selection.since,
        trace_until=wanted.selection.until,
        trace_service=list(wanted.selection.service) or None,
        kind=wanted.kind,
        text=wanted.text,
        skipped=skipped,
        most=most,
        **order.parameters(),
    )


def count_traces(database: Database, wanted: TraceFilter) -> int:
    return sum(row.total for row in trace_page(database, wanted, Order(), 0, 1))
