"""The audit trail: its totals, its entries, and their export."""

from datetime import datetime
from typing import Literal

import msgspec

from tracemelon.queries.audit.over import Over
from tracemelon.queries.cells import plain_rows, to_json
from tracemelon.queries.database import Database, sql_file
from tracemelon.queries.selection import Selection
from tracemelon.queries.spreadsheet import as_csv


class Totals(msgspec.Struct, frozen=True):
    by: Literal["all", "tool", "approver"]
    name: str | None
    approved: int
    rejected: int
    pending: int
    unasked: int  # gated calls that ran without a request of their own
    median_wait_seconds: float | None
    longest_wait_seconds: float | None

    @property
    def decided(self) -> int:
        return self.approved + self.rejected


class TrailFilter(msgspec.Struct, frozen=True):
    of_decision: str | None = None
    approver: str | None = None
    only_violations: bool = False
    text: str = ""


class Entry(msgspec.Struct, frozen=True):
    asked_time: datetime | None
    session_id: str
    span_id: str
    user_id: str | None
    agent: str | None
    tool: str | None
    risk_class: str | None
    arguments: str | None
    draft: str | None
    decision: str
    basis: str
    approver: str | None
    approver_type: str | None
    reason: str | None
    wait_seconds: float | None
    ran_arguments: str | None
    outcome: str | None
    violations: list[str]


def totals(database: Database, selection: Selection) -> list[Totals]:
    return Over(database, "decisions", sql_file("audit/approvals/totals")).rows(Totals, selection)


def count_entries(database: Database, selection: Selection, only: TrailFilter) -> int:
    counted = _trail(database, "SELECT count(*) FROM ({})").table(selection, **msgspec.structs.asdict(only))
    return int(counted[0][0].as_py())


def entries(database: Database, selection: Selection, only: TrailFilter, limit: int, offset: int = 0) -> list[Entry]:
    page = _trail(database, "{} LIMIT $limit OFFSET $offset")
    return page.rows(Entry, selection, limit=limit, offset=offset, **msgspec.structs.asdict(only))


def trail_as_csv(database: Database, selection: Selection, only: TrailFilter) -> bytes:
    return as_csv(_trail(database, "{}").table(selection, **msgspec.structs.asdict(only)))


def trail_as_json(database: Database, selection: Selection, only: TrailFilter) -> bytes:
    table = _trail(database, "{}").table(selection, **msgspec.structs.asdict(only))
    return msgspec.json.format(to_json([dict(zip(table.column_names, row, strict=True)) for row in plain_rows(table)]))


def _trail(database: Database, around: str) -> Over:
    return Over(database, "decisions", around.format(sql_file("audit/approvals/trail")))
