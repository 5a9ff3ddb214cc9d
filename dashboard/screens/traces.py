"""Every trace, also those that belong to no session."""

import streamlit as st
from markupsafe import Markup

from tracemelon.dashboard.ui.address import current_selection, session_url
from tracemelon.dashboard.ui.blocks import show_empty
from tracemelon.dashboard.ui.choices import optional_choice, typed_text
from tracemelon.dashboard.ui.colours import RED_SPAN
from tracemelon.dashboard.ui.data import ask
from tracemelon.dashboard.ui.formats import counted, duration, moment, number, shortened
from tracemelon.dashboard.ui.markup import badge, code, element, muted, stacked, verdict_badge
from tracemelon.dashboard.ui.tables import PAGE_SIZE, Column, current_offset, current_order, show_pager, show_table
from tracemelon.queries.browse.traces import SORTS, TraceFilter, TraceRow, count_traces, trace_page

_KINDS = {"red": "With a red span", "no_session": "Not in a session"}


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        count = st.container()
        wanted = TraceFilter(
            current_selection(), optional_choice("kind", "Kind", _KINDS), typed_text("name", "Name or id", 190)
        )
    total = ask(count_traces, wanted)
    count.html(element("strong", counted(total, "trace")))
    if not total:
        show_empty("No trace matches these filters", "Remove one, or widen the time range.", ("Clear all", "?"))
        return
    rows = ask(trace_page, wanted, current_order(SORTS), current_offset(total), PAGE_SIZE)
    show_table(rows, _COLUMNS, lambda row: session_url(row.trace_id))
    show_pager(total)


def _verdict(row: TraceRow) -> Markup:
    if row.verdict:
        return verdict_badge(row.verdict)
    return muted("Not judged" if row.session_id else "No session")


def _spans(row: TraceRow) -> Markup:
    return stacked(number(row.spans), badge(f"{row.red_spans:,} red", RED_SPAN) if row.red_spans else None)


_COLUMNS: list[Column[TraceRow]] = [
    Column("Trace", lambda row: stacked(shortened(row.name or "Unnamed", 120), code(row.trace_id)), "name"),
    Column("Question", lambda row: shortened(row.question or "", 120), "wide optional"),
    Column("Verdict", _verdict, "nowrap", "Of this turn. A trace with no model or tool call is not judged."),
    Column(
        "Started (UTC)",
        lambda row: stacked(moment(row.start_time), shortened(row.service or "", 26)),
        "nowrap",
        sort="time",
    ),
    Column(
        "Took",
        lambda row: duration(None if row.duration_ms is None else row.duration_ms / 1000),
        "number optional",
        sort="duration",
    ),
    Column("Spans", _spans, "number", sort="spans"),
]
