"""What burned a budget, and why runs end."""

import streamlit as st

from tracemelon.dashboard.audit.budget_words import STANDINGS, amount
from tracemelon.dashboard.audit.pieces import BAD, GOOD, SERIOUS
from tracemelon.dashboard.ui.address import changed_url, session_url, sessions_url
from tracemelon.dashboard.ui.blocks import show_note, show_section
from tracemelon.dashboard.ui.colours import NEUTRAL
from tracemelon.dashboard.ui.data import ask
from tracemelon.dashboard.ui.formats import counted, dollars, moment, number, percent, shortened, words
from tracemelon.dashboard.ui.markup import badge, bar, link, stacked, verdict_badge
from tracemelon.dashboard.ui.tables import Column, current_offset, show_pager, show_table
from tracemelon.queries.audit.budgets.use import Budget, Burn, Ending, PressedSession, burns, endings, pressed_sessions
from tracemelon.queries.selection import Selection

_PAGE_SIZE = 8
_BURNERS = {
    "loop": ("A loop", "Detect a repeated call, and tell the model to stop."),
    "retries": ("Failures and retries", "Stop after two retries, and hand the error to the model."),
    "fat_result": ("One fat tool result", "Page or trim the result before the model sees it."),
    "slow_tools": ("Slow tools", "Give them time-outs, or run them side by side."),
    "other": ("No single cause", "Long work: raise the limit, or split the task."),
}
_ENDINGS = {
    "answered": ("Answered", GOOD),
    "budget": ("Budget stop, with a structured result", SERIOUS),
    "interrupted": ("Stopped by the user", NEUTRAL),
    "awaiting_approval": ("Waiting for approval", NEUTRAL),
    "error": ("Ended in an error", BAD),
    "no_answer": ("Ended with no answer", BAD),
    "incomplete": ("The trace does not show its end", NEUTRAL),
}


def show_burners(selection: Selection, budget: Budget) -> None:
    found = ask(burns, selection, budget)
    if not found:
        return
    show_section("What burned it", "In the sessions that overran this budget, exhausted it or came near.")
    columns: list[Column[Burn]] = [
        Column("Cause", lambda row: stacked(_BURNERS[row.burner][0], shortened(", ".join(row.tools), 80))),
        Column("Sessions", lambda row: number(row.sessions), "number"),
        Column("They cost", _cost, "number", "The whole cost of these sessions"),
        Column("What to do", lambda row: _BURNERS[row.burner][1], "wide"),
    ]
    show_table(found, columns, lambda row: changed_url(burner=row.burner))

    chosen = next((row for row in found if row.burner == st.query_params.get("burner")), None)
    total = chosen.sessions if chosen else sum(row.sessions for row in found)
    if chosen:
        everything = link("Show every cause", changed_url(burner=None))
        show_note(f"{_BURNERS[chosen.burner][0]}: {counted(total, 'session')}.", everything)
    offset = current_offset(total, _PAGE_SIZE)
    sessions = ask(pressed_sessions, selection, budget, chosen.burner if chosen else None, _PAGE_SIZE, offset)
    show_table(sessions, _session_columns(budget), lambda row: session_url(row.session_id, row.span_id))
    show_pager(total, _PAGE_SIZE)


def show_endings(selection: Selection) -> None:
    found = ask(endings, selection)
    runs = sum(row.runs for row in found)

    def look(row: Ending) -> tuple[str, str]:
        if row.is_crash:
            return "Budget stop, by a crash", BAD
        return _ENDINGS.get(row.stop_reason, (words(row.stop_reason), NEUTRAL))

    def url(row: Ending) -> str | None:
        if row.stop_reason == "budget":
            return sessions_url(rule="abrupt_budget_stop" if row.is_crash else "budget_exhausted")
        return sessions_url(stop_reason=row.stop_reason) if row.ends_a_session else None

    columns: list[Column[Ending]] = [
        Column("Ending", lambda row: look(row)[0], "nowrap"),
        Column("Runs", lambda row: number(row.runs), "number"),
        Column("Share", lambda row: percent(row.runs, runs), "number"),
        Column("", lambda row: bar([(row.runs, look(row)[1])], runs), "wide"),
    ]
    show_section("Why runs end", "Over all four budgets. A session has one run for each turn of the user.")
    show_table(found, columns, url)


def _cost(row: Burn) -> str:
    if row.cost_usd is None:
        return "unknown"
    return stacked(dollars(row.cost_usd), f"and {row.unpriced:,} unknown" if row.unpriced else None)


def _session_columns(budget: Budget) -> list[Column[PressedSession]]:
    def use(row: PressedSession) -> str:
        limit = "an unrecorded limit" if row.limit_source == "reference" else amount(budget, row.allowed)
        return f"{'unknown' if row.used is None else amount(budget, row.used)} of {limit}"

    return [
        Column("Session", lambda row: stacked(shortened(row.session_id, 28), moment(row.start_time))),
        Column("Agent", lambda row: row.agent or "Unnamed", "optional"),
        Column("Budget", lambda row: badge(*STANDINGS[row.standing])),
        Column("Used", use, "nowrap"),
        Column("Burned by", lambda row: stacked(_BURNERS[row.burner][0], row.tool)),
        Column("Cost", lambda row: "unknown" if row.cost_usd is None else dollars(row.cost_usd), "nowrap"),
        Column("Verdict", lambda row: verdict_badge(row.verdict), "optional"),
    ]
