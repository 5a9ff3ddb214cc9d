"""Success as the spans claim it beside success as it was, the answers that went wrong, and the tools behind them."""

from datetime import datetime

import streamlit as st
from markupsafe import Markup

from tracemelon.dashboard.browse.timeline import verdict_timeline
from tracemelon.dashboard.ui.address import current_selection, go_to, page_url, session_url, sessions_url
from tracemelon.dashboard.ui.blocks import Tile, show_chart, show_empty, show_no_sessions, show_section, show_tiles
from tracemelon.dashboard.ui.colours import GREEN_SPAN, HIDDEN, RED_SPAN, VERDICT_COLOURS
from tracemelon.dashboard.ui.data import ask
from tracemelon.dashboard.ui.formats import counted, moment, number, percent, shortened
from tracemelon.dashboard.ui.markup import bar, element, link, verdict_badge
from tracemelon.dashboard.ui.tables import Column, show_table
from tracemelon.queries.browse.gaps import ToolRow, tools_hiding_most
from tracemelon.queries.browse.overview import STEPS, Totals, WrongAnswer, timeline, totals, wrong_answers
from tracemelon.queries.selection import Selection

_MEANINGS = {
    "healthy": "no failure found",
    "unverified": "may have failed",
    "degraded": "partial or recovered",
    "silent_failure": "no span shows it",
    "erroring": "a span shows it",
}


def show() -> None:
    selection = current_selection()
    found = ask(totals, selection)
    if not found.sessions:
        show_no_sessions()
        return
    st.html(element("div", _headline(found, selection), _comparison(found, selection), kind="claim"))
    show_tiles(*(_verdict_tile(verdict, found, selection) for verdict in _MEANINGS))
    _show_wrong_answers(selection)
    _show_timeline(selection, found.step)
    _show_hiding_tools(selection)


def _headline(found: Totals, selection: Selection) -> Markup:
    of_all = f" of {counted(found.sessions, 'session')} "
    for verdict, words in (
        ("silent_failure", "failed while their spans stayed green"),
        ("erroring", "failed, with a red span to show it"),
        ("unverified", "cannot be verified from what was recorded"),
        ("degraded", "had a partial result or a setback"),
    ):
        if count := found.by_verdict[verdict]:
            kind = "flesh" if verdict == "silent_failure" else ""
            figure = element("a", number(count), kind=kind, href=sessions_url(selection, verdict=verdict))
            why = ". " + link("See what is missing", page_url("coverage", selection))
            return element("h2", figure, of_all, words, why if verdict == "unverified" else None)
    return element("h2", f"No failure shows in {counted(found.sessions, 'session')}")


def _comparison(found: Totals, selection: Selection) -> Markup:
    claimed = [(found.green, GREEN_SPAN), (found.sessions - found.green, RED_SPAN)]
    judged = [(found.by_verdict[verdict], VERDICT_COLOURS[verdict]) for verdict in _MEANINGS]
    return element(
        "div",
        element("span", "Success as the spans claim it", title="Sessions with no red span"),
        link(percent(found.green, found.sessions), sessions_url(selection, spans="green")),
        bar(claimed, found.sessions),
        element("span", "Success as tracemelon finds it", title="Healthy sessions. Unverified ones do not count."),
        link(percent(found.by_verdict["healthy"], found.sessions), sessions_url(selection, verdict="healthy")),
        bar(judged, found.sessions),
        kind="comparison",
    )


def _verdict_tile(verdict: str, found: Totals, selection: Selection) -> Tile:
    count = found.by_verdict[verdict]
    url = sessions_url(selection, verdict=verdict) if count else None
    return Tile(verdict_badge(verdict), number(count), f"{percent(count, found.sessions)} · {_MEANINGS[verdict]}", url)


def _show_wrong_answers(selection: Selection) -> None:
    if answers := ask(wrong_answers, selection, 4):
        every = link("See them all", sessions_url(selection, family="answers"))
        show_section("Wrong answers", Markup("What users were told after a tool let the agent down. ") + every)
        st.html(element("div", *map(_answer_card, answers), kind="cards"))


def _answer_card(wrong: WrongAnswer) -> Markup:
    return element(
        "a",
        element("div", f"{wrong.rule_title} · {moment(wrong.start_time)}", kind="muted small"),
        element("q", shortened(wrong.answer or "", 110)),
        element("div", shortened(wrong.message, 220), kind="small"),
        element("div", verdict_badge(wrong.verdict), element("span", "Review →", kind="action"), kind="foot"),
        kind="tile card",
        href=session_url(wrong.session_id),
    )


def _show_timeline(selection: Selection, step: str) -> None:
    def open_sessions(point: list[str]) -> None:
        start, verdict = datetime.fromisoformat(point[0]), point[1]
        end = start + STEPS[step]
        since, until = max(start, selection.since or start), min(end, selection.until or end)
        go_to("sessions", **selection.but(since=since, until=until, verdict=verdict).filters())

    show_section("Verdicts over time", "Click a bar for its sessions, or a name in the legend to hide that verdict.")
    figure = verdict_timeline(ask(timeline, selection, step), step)
    show_chart(figure, f"Sessions per {step}, by verdict", open_sessions)


def _show_hiding_tools(selection: Selection) -> None:
    tools = ask(tools_hiding_most, selection, 6)
    gaps = link("How to make them show", page_url("gaps", selection))
    show_section("Tools that hide most failures", Markup("Calls that failed while their span stayed green. ") + gaps)
    if not tools:
        coverage = "What these traces lack", page_url("coverage", selection)
        show_empty("No hidden failure was found", "One can be found only in what was recorded.", coverage)
        return
    columns: list[Column[ToolRow]] = [
        Column("Tool", lambda row: row.tool or "Unnamed tool"),
        Column("Hidden failures", lambda row: number(row.hidden), "number"),
        Column("", lambda row: bar([(row.hidden, HIDDEN)], tools[0].hidden), "wide"),
        Column("Share of its calls", lambda row: percent(row.hidden, row.calls), "number"),
        Column("Wrong answers", lambda row: number(row.wrong_answers), "number"),
    ]
    show_table(tools, columns, lambda row: sessions_url(selection, tool=row.tool, calls="hidden"))
