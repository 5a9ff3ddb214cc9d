"""The shared filters above a page, and the drill-downs that led to it."""

from collections.abc import Collection, Mapping
from datetime import datetime, time, timedelta

import streamlit as st
from markupsafe import Markup

from tracemelon.dashboard.ui.address import bound_to_address, change_address, changed_url, current_selection
from tracemelon.dashboard.ui.formats import period
from tracemelon.dashboard.ui.labels import drill_down_label
from tracemelon.dashboard.ui.markup import element, link
from tracemelon.queries.browse.extent import Extent
from tracemelon.queries.selection import SHARED_FILTERS, Selection
from tracemelon.queries.verdicts import VERDICT_LABELS

_RECENT = {
    "Last hour": timedelta(hours=1),
    "24 hours": timedelta(days=1),
    "7 days": timedelta(days=7),
    "30 days": timedelta(days=30),
}
_DAY = timedelta(days=1)


def show_filters(names: Collection[str], stored: Extent) -> None:
    if not names:
        return
    selection = current_selection()
    choices: dict[str, Mapping[str, str]] = {
        "service": {name: name for name in stored.services},
        "agent": {name: name for name in stored.agents},
        "tool": {name: name for name in stored.tools},
        "verdict": VERDICT_LABELS,
    }
    with st.container(horizontal=True, gap="xsmall", key="filters"):
        if "since" in names and stored.first_time and stored.last_time:
            _show_time_range(selection, stored.first_time, stored.last_time)
        for name, labels in choices.items():
            if name in names:
                _show_choice(name, labels, getattr(selection, name))
        if selection.filters():
            st.html(link("Clear", changed_url(**dict.fromkeys(selection.filters()))), width="content")
    drill_downs = {name: value for name, value in selection.filters().items() if name not in SHARED_FILTERS}
    if drill_downs:
        st.html(element("div", *(_chip(name, value) for name, value in drill_downs.items()), kind="chips"))


def _show_choice(name: str, labels: Mapping[str, str], chosen: tuple[str, ...]) -> None:
    """A value from the URL that the store lacks is shown too, or the page would be empty for no visible reason."""
    st.multiselect(
        name.capitalize(),
        list(dict.fromkeys([*labels, *chosen])),
        format_func=lambda value: labels.get(value, value),
        placeholder=name.capitalize(),
        label_visibility="collapsed",
        select_all=False,
        **bound_to_address(name, list(chosen)),
    )


def _show_time_range(selection: Selection, oldest: datetime, newest: datetime) -> None:
    since = selection.since or min(oldest, selection.until or oldest)
    until = selection.until or datetime.combine(max(newest, since), time()) + _DAY
    label = period(selection.since or datetime.combine(since, time()), until)
    with st.popover(label, icon=":material/calendar_today:", key="time_range"):
        recent = {text: (newest - length).replace(second=0, microsecond=0) for text, length in _RECENT.items()}
        links = (
            element("a", text, kind="chip", href=changed_url(since=start, until=None))
            for text, start in {"Everything": None, **recent}.items()
        )
        st.html(element("div", *links, kind="chips"))
        st.caption("Counted back from the newest trace. All times are UTC.")
        days = sorted([since.date(), (until - timedelta.resolution).date()])
        if not st.session_state.pop("is_choosing_days", False):
            st.session_state["days"] = tuple(days)
        earliest, latest = min(days[0], oldest.date()), max(days[1], newest.date())
        st.date_input(
            "Days", key="days", min_value=earliest, max_value=latest, format="YYYY-MM-DD", on_change=_choose_days
        )


def _choose_days() -> None:
    starts = [datetime.combine(day, time()) for day in st.session_state["days"]]
    if len(starts) == 1:  # the last day is yet to be clicked
        st.session_state["is_choosing_days"] = True
    else:
        change_address(since=starts[0] if starts else None, until=starts[1] + _DAY if starts else None)


def _chip(name: str, value: str) -> Markup:
    label = drill_down_label(name, value)
    cross = element("span", "×", aria_hidden="true")
    return element("a", label, cross, kind="chip", href=changed_url(**{name: None}), title="Remove this filter")
