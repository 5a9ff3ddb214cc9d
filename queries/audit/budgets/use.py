"""Use of the four budgets against their limits."""

from datetime import datetime
from typing import Any, Literal, get_args

import msgspec

from tracemelon.queries.audit.over import Over
from tracemelon.queries.database import Database, sql_file
from tracemelon.queries.selection import Selection, fetch_selected

Budget = Literal["steps", "seconds", "tokens_per_turn", "cost_usd"]
BUDGETS: tuple[Budget, ...] = get_args(Budget)
Burner = Literal["loop", "retries", "fat_result", "slow_tools", "other"]


class Pressure(msgspec.Struct, frozen=True):
    """Sessions by standing. None of them is muted, and `near` means near a real limit."""

    overrun: int
    exhausted: int
    near: int


class Summary(Pressure, frozen=True):
    budget: Budget
    sessions: int
    muted: int
    unknown: int
    without_limit: int
    near_reference: int
    reference: float | None
    lowest_limit: float | None
    highest_limit: float | None
    most: float | None


class AgentUse(Pressure, frozen=True):
    agent: str | None
    allowed: float
    limit_source: str
    sessions: int
    unknown: int
    median: float | None
    p95: float | None
    most: float | None


class Day(Pressure, frozen=True):
    day: datetime


class Bar(msgspec.Struct, frozen=True):
    is_reference: bool
    from_percent: int
    standing: str
    sessions: int


class Ending(msgspec.Struct, frozen=True):
    stop_reason: str
    is_crash: bool
    runs: int
    ends_a_session: bool


class Burn(msgspec.Struct, frozen=True):
    burner: Burner
    sessions: int
    cost_usd: float | None
    unpriced: int  # sessions
    tools: list[str]


class PressedSession(msgspec.Struct, frozen=True):
    session_id: str
    span_id: str | None
    start_time: datetime | None
    agent: str | None
    verdict: str
    standing: str
    used: float | None
    allowed: float
    limit_source: str
    cost_usd: float | None
    burner: Burner
    tool: str | None


class CutOff(msgspec.Struct, frozen=True):
    session_id: str
    span_id: str
    start_time: datetime
    saved_calls: int


class WhatIf(msgspec.Struct, frozen=True):
    healthy: int  # of the sessions whose use is known
    healthy_cut_off: int
    others_cut_off: int
    saved_calls: int
    saved_usd: float | None  # of the saved calls that have a price
    unpriced_calls: int
    unknown: int  # sessions that could not be replayed
    stopped_sooner: int  # by their real limit, so nothing shows how they would have gone on
    examples: list[CutOff]  # the healthy sessions that would have lost most


def standing_filters(budget: str, standing: str) -> dict[str, Any]:
    """The fields of a Selection that lists the sessions counted. The rule keeps muted ones out, as the count does."""
    rule = {"overrun": "budget_overrun", "exhausted": "budget_exhausted"}.get(standing)
    return {"budget": budget, "state": None if standing == "muted" else standing, "rule": rule}


def summaries(database: Database, selection: Selection) -> dict[Budget, Summary]:
    """Empty when no session is selected."""
    return {row.budget: row for row in _over_uses(database, "summary").rows(Summary, selection)}


def spread(database: Database, selection: Selection, budget: Budget) -> list[Bar]:
    return _over_uses(database, "spread").rows(Bar, selection, of_budget=budget)


def by_agent(database: Database, selection: Selection, budget: Budget) -> list[AgentUse]:
    return _over_uses(database, "by_agent").rows(AgentUse, selection, of_budget=budget)


def by_day(database: Database, selection: Selection, budget: Budget) -> list[Day]:
    return _over_uses(database, "by_day").rows(Day, selection, of_budget=budget)


def endings(database: Database, selection: Selection) -> list[Ending]:
    return fetch_selected(database, "audit/budgets/endings", Ending, selection)


def burns(database: Database, selection: Selection, budget: Budget) -> list[Burn]:
    return _over_pressed(database, "burners").rows(Burn, selection, of_budget=budget)


def pressed_sessions(
    database: Database, selection: Selection, budget: Budget, burner: Burner | None, limit: int, offset: int = 0
) -> list[PressedSession]:
    page = _over_pressed(database, "pressed_page")
    return page.rows(PressedSession, selection, of_budget=budget, burner=burner, limit=limit, offset=offset)


def what_if(database: Database, selection: Selection, budget: Budget, limit: float) -> WhatIf:
    return _over_uses(database, "what_if").rows(WhatIf, selection, of_budget=budget, new_limit=float(limit))[0]


def _over_uses(database: Database, name: str) -> Over:
    return Over(database, "budget_uses", sql_file(f"audit/budgets/{name}"))


def _over_pressed(database: Database, name: str) -> Over:
    pressed, query = sql_file("audit/budgets/pressed"), sql_file(f"audit/budgets/{name}")
    return Over(database, "budget_uses", f"WITH pressed AS (\n{pressed})\n{query}")
