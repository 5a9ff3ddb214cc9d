"""The waterfall component. It draws only the rows in sight, so a trace of any size scrolls alike."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from tracemelon.dashboard.ui.address import change_address
from tracemelon.dashboard.ui.colours import ACCENT, GREEN_SPAN, NEUTRAL, RED_SPAN, VERDICT_COLOURS
from tracemelon.dashboard.ui.data import ask
from tracemelon.queries.review.diagnosis import outcome_label
from tracemelon.queries.review.model import Place
from tracemelon.queries.review.waterfall import Bar, load_waterfall


@cache
def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def show_waterfall(titles: dict[str, str], selected: Place) -> None:
    """`titles` holds a heading for each trace id. A click puts its span in the address."""
    traces = ask(load_waterfall, tuple(titles))
    if not any(traces.values()):
        st.caption("The store holds this session's results, but not its spans.")
        return
    readings = {(bar.outcome, bar.verdict) for bars in traces.values() for bar in bars if bar.outcome}
    places = {reading: place for place, reading in enumerate(sorted(readings, key=str))}
    data = {
        "traces": [
            {"id": trace_id, "title": titles[trace_id], "bars": [_row(bar, places) for bar in bars]}
            for trace_id, bars in traces.items()
        ],
        "outcomes": [_outcome(*reading) for reading in places],
        "colours": {"red": RED_SPAN, "green": GREEN_SPAN},
        "selected": {"trace": selected.trace_id, "span": selected.span_id},
    }
    component = st.components.v2.component("waterfall", js=asset("waterfall.js"), css=asset("waterfall.css"))
    component(key="waterfall", data=data, on_chosen_change=_open_chosen)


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
