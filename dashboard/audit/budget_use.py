"""How much of one budget the sessions used: in all, over time and by agent."""

from datetime import datetime, timedelta
from typing import Any

import streamlit as st

from tracemelon.dashboard.audit.budget_charts import pressure_chart, spread_chart
from tracemelon.dashboard.audit.budget_words import STANDINGS, UNITS, amount
from tracemelon.dashboard.audit.pieces import muted_note
from tracemelon.dashboard.ui.address import go_to, page_url, sessions_url
from tracemelon.dashboard.ui.blocks import Tile, show_chart, show_empty, show_note, show_section, show_tiles
from tracemelon.dashboard.ui.data import ask
from tracemelon.dashboard.ui.formats import UNKNOWN, counted, number
from tracemelon.dashboard.ui.markup import badge, count_link, muted, stacked, with_code
from tracemelon.dashboard.ui.tables import Column, show_table
from tracemelon.queries.audit.budgets.use import AgentUse, Budget, Summary, by_agent, by_day, spread, standing_filters
from tracemelon.queries.selection import Selection

_MOST_AGENTS = 20
_HOW_TO_MEASURE: dict[Budget, str] = {
    "steps": "Record a span per model call.",
    "seconds": "Record when each span starts and ends.",
    "tokens_per_turn": "Record `gen_ai.usage.input_tokens` and `gen_ai.usage.output_tokens` on each model call.",
    "cost_usd": "Record `gen_ai.usage.cost`, or record tokens and add the model under `prices` in the policy.",
}


def show_standings(summary: Summary) -> None:
    budget, has_limits = summary.budget, summary.without_limit < summary.sessions
    can_tell = has_limits and summary.unknown < summary.sessions

    def tile(standing: str, count: int, note: str) -> Tile:
        if not (count or can_tell):
            return Tile(badge(*STANDINGS[standing]), UNKNOWN, "cannot be seen in these traces")
        url = sessions_url(**standing_filters(budget, standing)) if count else None
        return Tile(badge(*STANDINGS[standing]), number(count), note, url)

    near = "used 80% or more"
    if summary.near_reference:
        near += f"; the list adds {summary.near_reference:,} near the reference line"
    unknown_url = sessions_url(budget=budget, state="unknown") if summary.unknown else None
    policy_url = page_url("policy") if summary.without_limit else None
    show_tiles(
        tile("overrun", summary.overrun, "went on past the limit"),
        tile("exhausted", summary.exhausted, "stopped by the limit"),
        tile("near", summary.near, near),
        Tile("No limit set", number(summary.without_limit), f"of {counted(summary.sessions, 'session')}", policy_url),
        Tile("Use unknown", number(summary.unknown), "not counted as within", unknown_url),
    )
    no_limit = (
        f"Without a limit, {amount(budget, summary.reference)} is drawn for reference and raises no finding. "
        f"Record `agent.budget.{budget}` on the agent's span, or set `{budget}` under `budgets` in the policy."
    )
    show_note(
        muted_note(summary.muted, "overrun or exhausted session"),
        with_code(no_limit) if summary.without_limit else None,
        with_code(f"Where use is unknown: {_HOW_TO_MEASURE[budget]}") if summary.unknown else None,
    )


def show_spread(selection: Selection, summary: Summary) -> None:
    budget, bars = summary.budget, ask(spread, selection, summary.budget)
    show_section("Use against the limit", f"Measured in {UNITS[budget]}. Each session counts once, at its worst.")
    if not bars:
        show_empty("No session's use is known", with_code(_HOW_TO_MEASURE[budget]))
        return

    def open_bar(point: Any) -> None:
        go_to("sessions", **standing_filters(budget, point[1]))

    def open_day(point: Any) -> None:
        day = datetime.fromisoformat(point[0])
        go_to("sessions", since=day, until=day + timedelta(days=1), **standing_filters(budget, point[1]))

    charts: list[tuple[Any, ...]] = []
    if limited := [bar for bar in bars if not bar.is_reference]:
        charts.append((spread_chart(limited), "Sessions by the share of their limit that they used", open_bar))
    if unlimited := [bar for bar in bars if bar.is_reference]:
        figure = spread_chart(unlimited, amount(budget, summary.reference))
        charts.append((figure, "Sessions with no limit, by their use against a reference line", None))
    if summary.overrun + summary.exhausted + summary.near and (days := ask(by_day, selection, budget)):
        charts.append((pressure_chart(days), "Overrun, exhausted and near sessions per day", open_day))
    for row in filter(None, (charts[:2], charts[2:])):
        for column, chart in zip(st.columns(len(row)), row, strict=True):
            with column:
                show_chart(*chart)


def show_agents(selection: Selection, budget: Budget) -> None:
    def limit(row: AgentUse) -> str:
        if row.limit_source == "reference":
            return stacked(muted("none"), f"reference {amount(budget, row.allowed)}")
        return stacked(amount(budget, row.allowed), f"from the {row.limit_source}")

    def count(standing: str, title: str) -> Column[AgentUse]:
        def cell(row: AgentUse) -> str:
            sessions = getattr(row, standing)
            if not sessions and standing != "unknown" and (row.limit_source == "reference" or row.most is None):
                return UNKNOWN
            return count_link(sessions, sessions_url(agent=row.agent, **standing_filters(budget, standing)))

        return Column(title, cell, "number")

    columns: list[Column[AgentUse]] = [
        Column("Agent", lambda row: stacked(row.agent or "Unnamed", counted(row.sessions, "session"))),
        Column("Median", lambda row: amount(budget, row.median), "number"),
        Column("95% within", lambda row: amount(budget, row.p95), "number optional", "95% of sessions used no more"),
        Column("Most", lambda row: amount(budget, row.most), "number"),
        Column("Limit", limit, "number"),
        count("overrun", "Overrun"),
        count("exhausted", "Exhausted"),
        count("near", "Near"),
    ]
    agents = ask(by_agent, selection, budget)
    if any(row.unknown for row in agents):
        columns.append(count("unknown", "Unknown"))
    show_section("By agent", f"One row per agent and limit. Use is in {UNITS[budget]}; the rest counts sessions.")
    show_table(agents[:_MOST_AGENTS], columns, lambda row: sessions_url(agent=row.agent) if row.agent else None)
    if len(agents) > _MOST_AGENTS:
        show_note(f"These are the {_MOST_AGENTS} most pressed of {len(agents):,}. Filter by agent to see another.")
