"""The selected sessions, each with its verdict and the reason for it."""

from functools import partial
from io import BytesIO

import streamlit as st
from markupsafe import Markup

from tracemelon.dashboard.server.current import current_store
from tracemelon.dashboard.ui.address import current_selection, session_url
from tracemelon.dashboard.ui.blocks import show_no_sessions
from tracemelon.dashboard.ui.choices import optional_choice
from tracemelon.dashboard.ui.data import ask
from tracemelon.dashboard.ui.formats import counted, dollars, duration, moment, number, shortened
from tracemelon.dashboard.ui.labels import REVIEW_LABELS
from tracemelon.dashboard.ui.markup import element, rule_badge, sentences, stacked, verdict_badge
from tracemelon.dashboard.ui.tables import PAGE_SIZE, Column, current_offset, current_order, show_pager, show_table
from tracemelon.ingest.exporting import ExportFormat, export_selection
from tracemelon.queries.browse.overview import totals
from tracemelon.queries.browse.sessions import SORTS, SessionRow, exported_spans, session_page
from tracemelon.queries.selection import Selection

_EXPORTS: tuple[tuple[str, ExportFormat, str], ...] = (
    ("OTLP JSON", "otlp", "sessions.jsonl"),
    ("Parquet", "parquet", "sessions.parquet"),
)
_MOST_SPANS_EXPORTED = 100_000  # Streamlit holds a download in memory


def show() -> None:
    selection = current_selection()
    total = ask(totals, selection).sessions
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(element("strong", counted(total, "session")))
        optional_choice("review", "Review", REVIEW_LABELS)
        _show_export(selection)
    if not total:
        show_no_sessions()
        return
    rows = ask(session_page, selection, current_order(SORTS), current_offset(total), PAGE_SIZE)
    show_table(rows, _COLUMNS, lambda row: session_url(row.session_id))
    show_pager(total)


def _show_export(selection: Selection) -> None:
    spans = ask(exported_spans, selection)
    with st.popover("Export", icon=":material/download:", disabled=not spans):
        if spans > _MOST_SPANS_EXPORTED:
            st.markdown(
                f"This selection has {spans:,} spans, and the browser takes up to {_MOST_SPANS_EXPORTED:,}. "
                "Narrow it, or use `tracemelon export`, which has no limit."
            )
            return
        st.caption(f"{counted(spans, 'span')}, as they were recorded. Either file loads back.")
        for label, export_format, file_name in _EXPORTS:
            export = partial(_exported, selection, export_format)  # runs on a click
            st.download_button(label, export, file_name, on_click="ignore", width="stretch")


def _exported(selection: Selection, export_format: ExportFormat) -> bytes:
    out = BytesIO()
    export_selection(current_store(), selection, export_format, out)
    return out.getvalue()


def _verdict(row: SessionRow) -> Markup:
    return stacked(verdict_badge(row.verdict), REVIEW_LABELS.get(row.review or ""))


def _story(row: SessionRow) -> Markup:
    question = element("strong", shortened(row.question, 120)) if row.question else None
    reason = element("div", shortened(row.reason, 240), kind="muted small" if row.verdict == "healthy" else "small")
    return element("div", question, reason, sentences(*map(rule_badge, row.findings)), kind="story")


def _calls(row: SessionRow) -> Markup:
    return stacked(number(row.tool_calls), f"{row.failed_calls:,} failed" if row.failed_calls else None)


_COLUMNS: list[Column[SessionRow]] = [
    Column("Verdict", _verdict, "nowrap", sort="verdict"),
    Column("Question, and why it has this verdict", _story, "wide"),
    Column(
        "Started (UTC)",
        lambda row: stacked(moment(row.start_time), shortened(row.service or row.agent or "", 26)),
        "nowrap",
        sort="time",
    ),
    Column(
        "Session and user",
        lambda row: stacked(shortened(row.session_id, 18), shortened(row.user_id or "", 18)),
        "nowrap optional",
    ),
    Column("Tool\N{NO-BREAK SPACE}calls", _calls, "number optional", sort="calls"),
    Column("Took", lambda row: duration(row.active_seconds), "number optional", sort="duration"),
    Column("Tokens", lambda row: number(row.tokens), "number optional", sort="tokens"),
    Column("Cost", lambda row: dollars(row.cost_usd), "number", sort="cost"),
]
