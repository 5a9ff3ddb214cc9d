"""ISO weeks in a time zone."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from tracemelon.queries.errors import UserError

_LABEL = re.compile(r"(19\d\d|2\d\d\d)-?W(\d\d?)", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True, order=True)
class Week:
    monday: date

    @classmethod
    def of(cls, day: date) -> "Week":
        return cls(day - timedelta(days=day.weekday()))

    @classmethod
    def parse(cls, label: str) -> "Week":
        if match := _LABEL.fullmatch(label.strip()):
            with suppress(ValueError):
                return cls(date.fromisocalendar(int(match[1]), int(match[2]), 1))
        raise UserError(f"{label!r} is no ISO week. Write it as 2026-W39; only some years have a week 53.")

    def __str__(self) -> str:
        year, number, _ = self.monday.isocalendar()
        return f"{year}-W{number:02}"

    def __add__(self, weeks: int) -> "Week":
        return Week(self.monday + timedelta(weeks=weeks))

    def __sub__(self, weeks: int) -> "Week":
        return self + -weeks

    @property
    def days(self) -> list[date]:
        return [self.monday + timedelta(days=offset) for offset in range(7)]

    @property
    def sunday(self) -> date:
        return self.days[-1]

    def start(self, zone: tzinfo) -> datetime:
        """Monday's midnight in the zone, as the store keeps times: in UTC, without a zone."""
        return datetime.combine(self.monday, time(), zone).astimezone(UTC).replace(tzinfo=None)
