"""Success as the spans claim it beside success as it was, over time, and the answers that went wrong."""

from datetime import datetime, timedelta

import msgspec

from tracemelon.queries.database import Database
from tracemelon.queries.selection import Selection, fetch_selected
from tracemelon.queries.verdicts import VERDICTS

STEPS = {
    "minute": timedelta(minutes=1),
    "10 minutes": timedelta(minutes=10),
    "hour": timedelta(hours=1),
    "day": timedelta(days=1),
    "week": timedelta(weeks=1),
}
_MOST_STEPS = 100


class _VerdictTotal(msgspec.Struct, frozen=True):
    verdict: str
    sessions: int
    green: int
    first_time: datetime | None
    last_time: datetime | None


class Totals(msgspec.Struct, frozen=True):
    sessions: int
    green: int  # with no red span
    by_verdict: dict[str, int]
    step: str  # the finest of STEPS at which these sessions fit on a chart


class Stretch(msgspec.Struct, frozen=True):
    start_time: datetime
    verdict: str
    sessions: int


class WrongAnswer(msgspec.Struct, frozen=True):
    session_id: str
    rule_title: str
    start_time: datetime | None
    message: str
    verdict: str  # of its run
    answer: str | None


def totals(database: Database, selection: Selection) -> Totals:
    rows = fetch_selected(database, "browse/totals", _VerdictTotal, selection)
    times = [time for row in rows for time in (row.first_time, row.last_time) if time]
    length = max(times) - min(times) if times else timedelta()
    return Totals(
        sessions=sum(row.sessions for row in rows),
        green=sum(row.green for row in rows),
        by_verdict=dict.fromkeys(VERDICTS, 0) | {row.verdict: row.sessions for row in rows},
        step=next((name for name, step in STEPS.items() if length <= step * _MOST_STEPS), "week"),
    )


def timeline(database: Database, selection: Selection, step: str) -> list[Stretch]:
    return fetch_selected(database, "browse/timeline", Stretch, selection, step=STEPS[step])


def wrong_answers(database: Database, selection: Selection, most: int) -> list[WrongAnswer]:
    """Without those that a review has dismissed or marked as fixed."""
    return fetch_selected(database, "browse/wrong_answers", WrongAnswer, selection, most=most)
