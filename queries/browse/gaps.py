"""Which failures each way of instrumenting would have shown, and which tools hide them."""

from datetime import datetime

import msgspec

from tracemelon.queries.database import Database
from tracemelon.queries.selection import Selection, fetch_selected


class KindRow(msgspec.Struct, frozen=True):
    failure_kind: str | None
    failures: int
    with_contract: int
    flagged: dict[str, int]  # by strategy


class StrategyRow(msgspec.Struct, frozen=True):
    strategy: str
    failures: int
    detected: int
    false_alarms: int
    failed_sessions: int
    all_green_sessions: int
    unverified: int

    @property
    def most_failures(self) -> int:
        """If every unverified call failed too."""
        return self.failures + self.unverified


class ToolRow(msgspec.Struct, frozen=True):
    tool: str | None
    calls: int
    failures: int
    hidden: int
    unverified: int
    with_contract: int
    is_lookup: bool
    wrong_answers: int  # sessions with one that this tool is behind
    needs_contract: bool


class MessageRow(msgspec.Struct, frozen=True):
    tool: str | None
    template: str | None
    failures: int
    hidden: int
    first_time: datetime | None
    last_time: datetime | None
    first_version: str | None
    total: int  # messages on all pages


def failure_kinds(database: Database, selection: Selection) -> list[KindRow]:
    return fetch_selected(database, "browse/kinds", KindRow, selection)


def strategies(database: Database, selection: Selection) -> dict[str, StrategyRow]:
    return {row.strategy: row for row in fetch_selected(database, "browse/strategies", StrategyRow, selection)}


def tools_in_fixing_order(database: Database, selection: Selection) -> list[ToolRow]:
    return fetch_selected(database, "browse/tools", ToolRow, selection)


def tools_hiding_most(database: Database, selection: Selection, most: int) -> list[ToolRow]:
    hiding = (row for row in tools_in_fixing_order(database, selection) if row.hidden)
    return sorted(hiding, key=lambda row: -row.hidden)[:most]


def failure_messages(database: Database, selection: Selection, skipped: int, most: int) -> list[MessageRow]:
    return fetch_selected(database, "browse/messages", MessageRow, selection, skipped=skipped, most=most)
