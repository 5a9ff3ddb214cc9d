"""The selected span's details, fetched when it is selected."""

import streamlit as st
from markupsafe import Markup

from tracemelon.dashboard.server.current import current_store
from tracemelon.dashboard.ui.colours import GREEN_SPAN, RED_SPAN
from tracemelon.dashboard.ui.formats import counted, duration, shortened
from tracemelon.dashboard.ui.markup import badge, code, element, muted
from tracemelon.queries.review.model import Place
from tracemelon.queries.review.span_details import (
    Field,
    FieldGroup,
    RecordedSpan,
    field_groups,
    load_span,
    span_as_json,
)

_FITS_A_LINE = 70


def show_span(place: Place) -> None:
    # Not cached: a span can be megabytes.
    span = load_span(current_store(), place.trace_id, place.span_id) if place.trace_id and place.span_id else None
    if span is None:
        st.caption("Select a span to see its attributes, events and links.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(_heading(span))
        st.download_button(
            "JSON",
            lambda: span_as_json(span),
            "span.json",
            "application/json",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
            help="The whole span, uncut and unmasked",
        )
    groups = field_groups(span)
    for tab, group in zip(st.tabs([f"{each.title} ({each.total:,})" for each in groups]), groups, strict=True):
        tab.html(_fields(group))


def _heading(span: RecordedSpan) -> Markup:
    status = badge(f"Status {span.status or 'unset'}", RED_SPAN if span.status == "error" else GREEN_SPAN)
    facts = [
        span.start_time and f"{span.start_time:%H:%M:%S.%f}"[:-3] + " UTC",
        span.duration_ms is not None and span.duration_ms >= 0 and duration(span.duration_ms / 1000),
        span.kind,
    ]
    return element(
        "div",
        element("div", element("strong", shortened(span.name or "unnamed", 200)), " ", status),
        element("div", shortened(span.status_message, 1000)) if span.status_message else None,
        element("div", *(f"{fact} · " for fact in facts if fact), "span ", code(span.span_id), kind="muted small"),
        element("div", "trace ", code(span.trace_id), kind="muted small"),
        kind="span",
    )


def _fields(group: FieldGroup) -> Markup:
    if not group.total:
        return muted("None recorded.")
    pairs = (element("dt", field.name) + element("dd", _value(field)) for field in group.fields)
    unlisted = group.total - len(group.fields)
    return element("dl", *pairs, kind="fields") + (muted(f"{unlisted:,} more are in the JSON.") if unlisted else "")


def _value(field: Field) -> str:
    gist = " ".join(field.value[: 10 * _FITS_A_LINE].split())
    if len(gist) <= _FITS_A_LINE and len(field.value) <= 10 * _FITS_A_LINE:
        return gist
    cut = f"\n… and {counted(field.characters_cut, 'more character')}, in the JSON" if field.characters_cut else ""
    whole = element("div", field.value, element("i", cut, kind="muted"), kind="result")
    return element("details", element("summary", gist[: 2 * _FITS_A_LINE]), whole)
