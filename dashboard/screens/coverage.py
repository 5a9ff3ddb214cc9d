"""What the traces lack, which checks that turns off, and how to record it."""

import streamlit as st
from markupsafe import Markup

from tracemelon.dashboard.ui.address import current_selection, page_url, sessions_url
from tracemelon.dashboard.ui.blocks import show_no_sessions, show_section
from tracemelon.dashboard.ui.colours import ACCENT
from tracemelon.dashboard.ui.data import ask
from tracemelon.dashboard.ui.formats import counted, percent, shortened
from tracemelon.dashboard.ui.markup import bar, count_link, element, link, muted, stacked
from tracemelon.dashboard.ui.tables import Column, show_table
from tracemelon.queries.browse.coverage import CheckRow, Fix, Gap, checks, fixes
from tracemelon.queries.browse.overview import totals
from tracemelon.queries.selection import Selection


def show() -> None:
    selection = current_selection()
    sessions = ask(totals, selection).sessions
    if not sessions:
        show_no_sessions()
        return
    needed = ask(fixes, selection)
    if in_traces := [fix for fix in needed if not fix.in_policy]:
        show_section(
            "What your traces lack", "Most important first. Content may hold personal data: record it with care."
        )
        for fix in in_traces:
            _show_fix(fix, sessions, selection)
    else:
        show_section("Your traces lack nothing", "They record all that the checks read from them.")
    if in_policy := [fix for fix in needed if fix.in_policy]:
        show_section(
            "What a policy would add", "Traces rarely say these. " + link("Edit the policy", page_url("policy"))
        )
        for fix in in_policy:
            _show_fix(fix, sessions, selection)
    _show_checks(selection, sessions)


def _show_fix(fix: Fix, sessions: int, selection: Selection) -> None:
    what, how = st.container(border=True, key=f"fix_{fix.gaps[0].name}").columns([2, 3], gap="medium")
    for gap in fix.gaps:
        what.html(_gap(gap, sessions, selection))
    for remedy in fix.remedies:
        sources = None if fix.in_policy else f"For traces recorded by {shortened(', '.join(remedy.sources), 200)}"
        how.html(element("div", sources, kind="muted small") + element("div", remedy.switch.advice))
        if remedy.switch.code:
            how.code(remedy.switch.code, language=remedy.switch.language, wrap_lines=True)


def _gap(gap: Gap, sessions: int, selection: Selection) -> Markup:
    missing = f"missing from {gap.sessions:,} of {counted(sessions, 'session')}"
    title = element("strong", gap.lack.title) + " " + link(missing, sessions_url(selection, lacks=gap.name))
    disabled = f"Not checked there: {', '.join(gap.disabled_checks)}." if gap.disabled_checks else None
    where = muted(f" in {shortened(', '.join(gap.services), 100)}") if gap.services else None
    return element("div", title, where) + stacked(gap.lack.effect, disabled)


def _show_checks(selection: Selection, sessions: int) -> None:
    def checked(row: CheckRow) -> Markup:
        count = sessions - row.unchecked
        return element("div", percent(count, sessions)) + bar([(count, ACCENT)], sessions)

    def fired(row: CheckRow) -> Markup:
        if not row.fired and row.unchecked == sessions:
            return muted("Unknown")
        return count_link(row.fired, sessions_url(selection, rule=row.rule))

    show_section("Which checks could run", "A session that was not checked is not known to be clean.")
    columns: list[Column[CheckRow]] = [
        Column("Check", lambda row: stacked(row.title, row.flags), "wide"),
        Column("Sessions checked", checked, "cell"),
        Column(
            "Not checked", lambda row: count_link(row.unchecked, sessions_url(selection, unchecked=row.rule)), "number"
        ),
        Column("Sessions flagged", fired, "number"),
    ]
    show_table(ask(checks, selection), columns)
