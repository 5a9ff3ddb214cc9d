"""The selected sessions, a page at a time."""

from datetime import datetime

import msgspec

from tracemelon.queries.browse.order import Order
from tracemelon.queries.database import Database
from tracemelon.queries.selection import Selection, fetch_selected, query_selected
from tracemelon.queries.verdicts import VERDICTS

SORTS = ("time", "verdict", "calls", "duration", "tokens", "cost")


class SessionRow(msgspec.Struct, frozen=True):
    session_id: str
    verdict: str
    reason: str
    question: str | None
    service: str | None
    agent: str | None
    start_time: datetime | None
    active_seconds: float | None
    tool_calls: int
    failed_calls: int
    tokens: int | None
    cost_usd: float | None
    review: str | None
    user_id: str | None
    findings: list[str]  # rules that fired beside the verdict, such as approval violations


def session_page(database: Database, selection: Selection, order: Order, skipped: int, most: int) -> list[SessionRow]:
    parameters = order.parameters() | {"verdicts": list(VERDICTS), "skipped": skipped, "most": most}
    return fetch_selected(database, "browse/sessions", SessionRow, selection, **parameters)


def exported_spans(database: Database, selection: Selection) -> int:
    """How many an export of the selection would hold."""
    table = query_selected(database, "browse/span_count", selection, everything=not selection.filters())
    return int(table["spans"][0].as_py())
