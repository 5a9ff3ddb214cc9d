"""Budgets: how near each of the four the sessions come, what burns them, and what another limit would do."""

from tracemelon.dashboard.audit.budget_burn import show_burners, show_endings
from tracemelon.dashboard.audit.budget_use import show_agents, show_spread, show_standings
from tracemelon.dashboard.audit.what_if import show_what_if
from tracemelon.dashboard.ui.address import current_selection
from tracemelon.dashboard.ui.blocks import show_no_sessions
from tracemelon.dashboard.ui.choices import choice
from tracemelon.dashboard.ui.data import ask
from tracemelon.dashboard.ui.labels import BUDGET_LABELS
from tracemelon.queries.audit.budgets.use import BUDGETS, Summary, summaries


def show() -> None:
    selection = current_selection().shared()
    found = ask(summaries, selection)
    if not found:
        show_no_sessions()
        return
    budget = choice("of", "Budget", {budget: _label(found[budget]) for budget in BUDGETS})
    summary = found[budget]
    show_standings(summary)
    show_spread(selection, summary)
    show_agents(selection, budget)
    show_burners(selection, budget)
    if summary.unknown < summary.sessions:
        show_what_if(selection, summary)
    show_endings(selection)


def _label(summary: Summary) -> str:
    title = BUDGET_LABELS[summary.budget]
    if summary.overrun:
        return f"{title} · {summary.overrun:,} overrun"
    return f"{title} · {summary.exhausted:,} exhausted" if summary.exhausted else title
