"""Which weeks have data, which of them are complete, and which one to report on."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

import msgspec

from tracemelon.queries.database import Database, fetch, sql_file
from tracemelon.queries.report.weeks import Week

# Data that ends on a Friday covers its week if weekends bring no more than this share of the sessions.
_QUIET_SHARE = 0.1

Cut = Literal["data_begins", "data_ends", "in_progress"]


class _Activity(msgspec.Struct):
    epoch_seconds: int
    sessions: int
    matching: int


@dataclass(frozen=True)
class Calendar:
    zone: ZoneInfo
    today: date
    sessions_by_day: Counter[date]  # of the whole store, since a quiet service does not shorten a dump
    weeks: list[Week]  # with a session that matches the filters, oldest first

    @property
    def first_day(self) -> date | None:
        return min(self.sessions_by_day, default=None)

    @property
    def last_day(self) -> date | None:
        return max(self.sessions_by_day, default=None)

    def cuts(self, week: Week) -> list[Cut]:
        """What makes a week partial; nothing for a complete one."""
        cuts: list[Cut] = []
        if self.first_day and self.first_day > week.monday:
            cuts.append("data_begins")
        if week.sunday >= self.today:
            cuts.append("in_progress")
        elif (last := self.last_day) and self._are_busy(week, [day for day in week.days if day > last]):
            cuts.append("data_ends")
        return cuts

    def default_week(self) -> Week:
        """The last complete week with data; else the last that is over; else the last; else simply last week."""
        over = [week for week in self.weeks if week.sunday < self.today]
        complete = next((week for week in reversed(over) if not self.cuts(week)), None)
        return complete or max(over or self.weeks, default=Week.of(self.today) - 1)

    def _are_busy(self, week: Week, missing_days: list[date]) -> bool:
        """Going by the other weeks. Without a whole one to go by, any missing day may have been busy."""
        if not missing_days:
            return False
        others = {day: count for day, count in self.sessions_by_day.items() if Week.of(day) != week}
        if not others or max(others) - min(others) < timedelta(days=4):
            return True
        weekdays = {day.weekday() for day in missing_days}
        usual = sum(count for day, count in others.items() if day.weekday() in weekdays)
        return usual > _QUIET_SHARE * sum(others.values())


def today_in(time_zone: str) -> date:
    return datetime.now(ZoneInfo(time_zone)).date()


def read_calendar(
    database: Database,
    time_zone: str,
    service: str | None = None,
    agent: str | None = None,
    today: date | None = None,
) -> Calendar:
    zone = ZoneInfo(time_zone)
    today = today or today_in(time_zone)
    sessions_by_day, matching_days = Counter[date](), set[date]()
    for row in fetch(database, sql_file("report/activity"), _Activity, service=service, agent=agent):
        day = datetime.fromtimestamp(row.epoch_seconds, zone).date()
        if day <= today:  # a clock that runs ahead does not lengthen the data
            sessions_by_day[day] += row.sessions
        if row.matching:
            matching_days.add(day)
    return Calendar(zone, today, sessions_by_day, sorted({Week.of(day) for day in matching_days}))
