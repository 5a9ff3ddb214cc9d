"""When sessions start, and the dates on which the story turns."""

from datetime import UTC, datetime, timedelta
from random import Random

FIRST_DAY = datetime(2026, 10, 19, tzinfo=UTC)
SUPPORT_RELEASE = datetime(2026, 11, 17, 10, tzinfo=UTC)
HELPDESK_RELEASE = datetime(2026, 12, 10, 9, tzinfo=UTC)  # loses the scope that leave balances need
LAST_COMPLETE_WEEK = datetime(2026, 12, 14, tzinfo=UTC)
END = datetime(2026, 12, 22, 17, tzinfo=UTC)

_BY_WEEKDAY = (11, 11, 10, 10, 8, 2, 2)
_BY_HOUR = (5, 7, 6, 4, 5, 6, 6, 7, 9, 12, 12, 10, 8, 10, 12, 11, 8, 5, 3, 2, 1, 1, 1, 2)  # Seoul works, then Europe
_GROWTH = 0.3  # from the first hour to the last


def session_starts(rng: Random, count: int) -> list[datetime]:
    hours = [FIRST_DAY + timedelta(hours=n) for n in range((END - FIRST_DAY) // timedelta(hours=1))]
    weights = [
        _BY_WEEKDAY[hour.weekday()] * _BY_HOUR[hour.hour] * (1 + _GROWTH * n / len(hours))
        for n, hour in enumerate(hours)
    ]
    return sorted(hour + timedelta(seconds=rng.randrange(3600)) for hour in rng.choices(hours, weights, k=count))
