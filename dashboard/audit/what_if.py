"""The control that replays another limit on the stored sessions."""

import streamlit as st
from markupsafe import Markup

from tracemelon.dashboard.audit.budget_words import UNITS
from tracemelon.dashboard.ui.address import session_url
from tracemelon.dashboard.ui.blocks import Tile, show_note, show_section, show_tiles
from tracemelon.dashboard.ui.data import ask
from tracemelon.dashboard.ui.formats import counted, dollars, number, percent, shortened
from tracemelon.dashboard.ui.markup import link
from tracemelon.queries.audit.budgets.use import Budget, Summary, WhatIf, what_if
from tracemelon.queries.selection import Selection

_STEPS: dict[Budget, float] = {"steps": 1, "seconds": 5, "tokens_per_turn": 500, "cost_usd": 0.01}


@st.fragment
def show_what_if(selection: Selection, summary: Summary) -> None:
    budget, step = summary.budget, float(_STEPS[summary.budget])
    show_section(
        "What if the limit were different?", "One limit for all selected sessions, checked before every model call."
    )
    lowest = 0.0001 if budget == "cost_usd" else 1.0
    limit = st.number_input(
        f"Limit, in {UNITS[budget]}",
        min_value=lowest,
        value=max(lowest, summary.lowest_limit or summary.reference or step),
        step=step,
        format="%g" if budget == "cost_usd" else "%.0f",
        key=f"what-if-{budget}",
        width=340,
    )
    replay = ask(what_if, selection, budget, limit)
    share = f"{percent(replay.healthy_cut_off, replay.healthy)} of {replay.healthy:,}" if replay.healthy else ""
    show_tiles(
        Tile("Healthy sessions cut off", number(replay.healthy_cut_off), share),
        Tile("Other sessions cut short", number(replay.others_cut_off), "that were not healthy anyway"),
        Tile("Model calls saved", number(replay.saved_calls), "past the new limit"),
        _saved(replay),
    )
    examples = [
        link(shortened(cut.session_id, 28), session_url(cut.session_id, cut.span_id)) for cut in replay.examples
    ]
    sooner = f"A lower limit stopped {counted(replay.stopped_sooner, 'session')}; what would have followed is unknown."
    show_note(
        Markup("Healthy sessions that would lose most: {}.").format(Markup(", ").join(examples)) if examples else None,
        sooner if replay.stopped_sooner else None,
        f"Not replayed: {counted(replay.unknown, 'session')} whose use is unknown." if replay.unknown else None,
    )


def _saved(replay: WhatIf) -> Tile:
    note = f"no price for {counted(replay.unpriced_calls, 'call')}" if replay.unpriced_calls else "on model calls"
    if replay.saved_usd is None:
        return Tile("Cost saved", "Unknown", note)
    return Tile("Cost saved, at least" if replay.unpriced_calls else "Cost saved", dollars(replay.saved_usd), note)
