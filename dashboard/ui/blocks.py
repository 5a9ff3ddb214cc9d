"""What pages are built from, besides tables."""

from collections.abc import Callable
from typing import Any, NamedTuple

import plotly.graph_objects as go
import streamlit as st

from tracemelon.dashboard.ui.address import current_selection
from tracemelon.dashboard.ui.charts import CONFIG
from tracemelon.dashboard.ui.markup import element, link, sentences


class Tile(NamedTuple):
    label: str  # text, or a badge
    value: str
    note: str = ""
    url: str | None = None


def show_tiles(*tiles: Tile) -> None:
    """A row of headline figures, each a link to its sessions."""
    cards = (
        element(
            "a" if tile.url else "div",
            element("div", tile.label, kind="label"),
            element("div", tile.value, kind="value"),
            element("div", tile.note, kind="muted small"),
            kind="tile",
            href=tile.url,
        )
        for tile in tiles
    )
    st.html(element("div", *cards, kind="tiles"))


def show_section(title: str, explanation: str = "") -> None:
    """A heading and the sentence that says how to read what follows. Both are escaped, unless they are markup."""
    st.html(element("div", element("h2", title), element("p", explanation, kind="muted"), kind="section"))


def show_note(*parts: str | None) -> None:
    if any(parts):
        st.html(element("div", sentences(*parts), kind="muted small"))


def show_chart(figure: go.Figure, description: str, on_click: Callable[[Any], None] | None = None) -> None:
    """`on_click` is handed the `customdata` of the clicked point; it usually calls `go_to`."""
    if on_click is None:
        st.plotly_chart(figure, config=CONFIG, alt=description)
        return
    event = st.plotly_chart(figure, config=CONFIG, alt=description, on_select="rerun", selection_mode="points")
    if points := event["selection"]["points"]:
        on_click(points[0]["customdata"])


def show_empty(title: str, advice: str, action: tuple[str, str] | None = None) -> None:
    """Says what is missing and what to do. `action` is a link's text and address."""
    parts = element("strong", title), element("p", advice, kind="muted"), link(*action) if action else None
    st.html(element("div", *parts, kind="empty"))


def show_no_sessions() -> None:
    """For a page whose selection is empty."""
    if current_selection().filters():
        show_empty("No session matches these filters", "Remove one, or widen the time range.", ("Clear all", "?"))
    else:
        advice = "A session needs a model call, a tool call or a conversation id, and no stored trace has one."
        show_empty("No agent sessions yet", advice, ("Browse the traces", "./traces"))
