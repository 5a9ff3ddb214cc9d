"""The weekly report, as it will be sent, with a week picker and downloads."""

from functools import partial
from pathlib import Path
from urllib.parse import urljoin

import streamlit as st

from tracemelon.dashboard import report as rendering
from tracemelon.dashboard.report.formats import FORMATS
from tracemelon.dashboard.report.html import as_html_fragment
from tracemelon.dashboard.report.labels import dates_of
from tracemelon.dashboard.report.writing import write
from tracemelon.dashboard.server.current import current_store
from tracemelon.dashboard.ui.address import change_address
from tracemelon.dashboard.ui.data import ask
from tracemelon.ingest.store.interface import stored_policy
from tracemelon.queries.browse.extent import extent
from tracemelon.queries.report.building import build_report
from tracemelon.queries.report.calendar import Calendar, read_calendar, today_in
from tracemelon.queries.report.weeks import Week


def show() -> None:
    time_zone = stored_policy(current_store())[0].report.time_zone
    service, agent = st.query_params.get("service") or None, st.query_params.get("agent") or None
    today = today_in(time_zone)  # an argument, so that no answer is kept past midnight
    calendar = ask(read_calendar, time_zone, service, agent, today)
    week = Week.parse(asked) if (asked := st.query_params.get("week")) else calendar.default_week()
    report = ask(build_report, time_zone, week, service, agent, today)

    st.html(Path(rendering.__file__).with_name("report.css"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _pick_week(week, calendar)
        _pick("service", service, ask(extent).services)
        _pick("agent", agent, ask(extent).agents)
        with st.container(horizontal=True, width="content", gap="xsmall"):
            for ending, kind in FORMATS.items():
                content = partial(kind.render, report, urljoin(st.context.url or "", "."))
                name = f"reliability-{week}.{ending}"
                st.download_button(
                    kind.label, content, name, kind.media_type, on_click="ignore", icon=":material/download:"
                )
    st.html(as_html_fragment(write(report, ".")))


def _pick_week(week: Week, calendar: Calendar) -> None:
    labels = {
        str(each): f"{each} · {dates_of(each)}" + (" (partial)" if calendar.cuts(each) else "")
        for each in calendar.weeks
    }
    labels.setdefault(str(week), f"{week} · no sessions")
    st.session_state["report_week"] = str(week)
    options = sorted(labels, reverse=True)
    st.selectbox(
        "Week", options, format_func=labels.__getitem__, key="report_week", on_change=_apply, args=("week",), width=300
    )


def _pick(name: str, chosen: str | None, options: list[str]) -> None:
    st.session_state[f"report_{name}"] = chosen
    options = sorted({*options, chosen}) if chosen else options
    st.selectbox(
        name.capitalize(),
        options,
        None,
        key=f"report_{name}",
        placeholder="All",
        on_change=_apply,
        args=(name,),
        width=145,
    )


def _apply(name: str) -> None:
    change_address(**{name: st.session_state[f"report_{name}"]})
