"""The waterfall component. It draws only the rows in sight, so a trace of any size scrolls alike."""

from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import streamlit as st

from tracemelon.dashboard.ui.address import change_address
from tracemelon.dashboard.ui.colours import ACCENT, GREEN_SPAN, NEUTRAL, RED_SPAN, VERDICT_COLOURS
from tracemelon.dashboard.ui.data import ask
from tracemelon.queries.database import Database
from tracemelon.queries.review.diagnosis import outcome_label
from tracemelon.queries.review.model import Place
from tracemelon.queries.review.waterfall import Bar, load_waterfall


@cache
def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def show_waterfall(titles: dict[str, str], selected: Place) -> None:
    """`titles` holds a heading for each trace id. A click puts its span in the address."""
    tree = ask(_tree_as_json, tuple(titles.items()))
    if tree is None:
        st.caption("There is no waterfall, because the spans are not in the store. The diagnosis names their file.")
        return
    data = {
        "tree": tree,
        "colours": {"red": RED_SPAN, "green": GREEN_SPAN},
        "selected": {"trace": selected.trace_id, "span": selected.span_id},
    }
    component = st.components.v2.component("waterfall", js=asset("waterfall.js"), css=asset("waterfall.css"))
    component(key="waterfall", data=data, on_chosen_change=_open_chosen)


def _tree_as_json(database: Database, titles: tuple[tuple[str, str], ...]) -> str | None:
    """As one text, so that neither side builds it again when only the selection changes."""
    traces = load_waterfall(database, tuple(trace_id for trace_id, _ in titles))
    if not any(traces.values()):
        return None
    readings = {(bar.outcome, bar.verdict) for bars in traces.values() for bar in bars if bar.outcome}
    places = {reading: place for place, reading in enumerate(sorted(readings, key=str))}
    tree = {
        "traces": [
            {"id": trace_id, "title": title, "bars": [_row(bar, places) for bar in traces[trace_id]]}
            for trace_id, title in titles
        ],
        "outcomes": [_outcome(*reading) for reading in places],
    }
    return msgspec.json.encode(tree).decode()


def _row(bar: Bar, outcomes: dict[tuple[str, str | None], int]) -> list[Any]:
    """A list rather than an object: less than half the bytes for a large trace."""
    outcome = outcomes[bar.outcome, bar.verdict] if bar.outcome else None
    return [bar.span_id, bar.name, bar.depth, bar.start_ms, bar.duration_ms, bar.is_red, outcome, bar.warning]


def _outcome(outcome: str, verdict: str | None) -> dict[str, str]:
    colour = VERDICT_COLOURS[verdict] if verdict else NEUTRAL if outcome == "not_run" else ACCENT
    return {"label": outcome_label(outcome), "colour": colour}


def _open_chosen() -> None:
    if chosen := st.session_state["waterfall"].chosen:
        change_address(id=chosen["trace"], span=chosen["span"], turn=None)
