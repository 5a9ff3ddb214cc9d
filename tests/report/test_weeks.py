from collections import Counter
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracemelon.queries.errors import UserError
from tracemelon.queries.report.calendar import Calendar
from tracemelon.queries.report.intervals import change, share
from tracemelon.queries.report.weeks import Week

UTC = ZoneInfo("UTC")


@pytest.mark.parametrize(
    ("day", "label"),
    [("2027-01-03", "2026-W53"), ("2027-01-04", "2027-W01"), ("2025-12-29", "2026-W01"), ("2025-12-28", "2025-W52")],
)
def test_weeks_at_the_end_of_a_year(day, label):
    week = Week.of(date.fromisoformat(day))
    assert str(week) == label
    assert Week.parse(label) == week


@pytest.mark.parametrize("label", ["2025-W53", "2026-W00", "2026-39", "W39", "", "0001-W01", "2026-W391"])
def test_refuses_what_is_no_week(label):
    with pytest.raises(UserError, match="no ISO week"):
        Week.parse(label)


@pytest.mark.parametrize(("label", "hours"), [("2026-W13", 167), ("2026-W43", 169), ("2026-W44", 168)])
def test_a_clock_change_alters_the_length_of_a_week(label, hours):
    week, berlin = Week.parse(label), ZoneInfo("Europe/Berlin")
    assert (week + 1).start(berlin) - week.start(berlin) == timedelta(hours=hours)


@settings(derandomize=True, max_examples=200)
@given(
    st.datetimes(datetime(2015, 1, 1), datetime(2035, 1, 1)),
    st.sampled_from(["Asia/Kathmandu", "Asia/Tehran", "America/Santiago", "Pacific/Kiritimati"]).map(ZoneInfo),
)
def test_every_moment_lies_in_the_week_of_its_local_day(moment, zone):
    week = Week.of(moment.replace(tzinfo=UTC).astimezone(zone).date())
    assert week.start(zone) <= moment < (week + 1).start(zone)


def calendar(first, last, today, weekdays=range(7)):
    first, last, today = (date.fromisoformat(f"2026-{day}") for day in (first, last, today))
    days = [first + timedelta(days=offset) for offset in range((last - first).days + 1)]
    days = [day for day in days if day.weekday() in weekdays]
    return Calendar(UTC, today, Counter(days), sorted({Week.of(day) for day in days}))


@pytest.mark.parametrize(
    ("data", "label", "cuts"),
    [
        pytest.param(calendar("09-07", "09-29", "12-01"), "2026-W39", [], id="an old dump that ends on a Tuesday"),
        pytest.param(calendar("09-07", "09-27", "12-01"), "2026-W39", [], id="an old dump that ends on a Sunday"),
        pytest.param(calendar("09-07", "10-02", "12-01"), "2026-W39", [], id="a dump that lacks a busy weekend"),
        pytest.param(calendar("09-07", "09-27", "09-27"), "2026-W38", [], id="live on a Sunday"),
        pytest.param(calendar("09-07", "09-25", "09-28", range(5)), "2026-W39", [], id="idle at weekends"),
        pytest.param(calendar("09-22", "09-23", "12-01"), "2026-W39", ["data_begins", "data_ends"], id="two days"),
        pytest.param(calendar("09-21", "09-23", "09-23"), "2026-W39", ["in_progress"], id="live since Monday"),
        pytest.param(calendar("09-24", "09-28", "09-28"), "2026-W39", ["data_begins"], id="live since last week"),
    ],
)
def test_the_default_week(data, label, cuts):
    assert (str(data.default_week()), data.cuts(data.default_week())) == (label, cuts)


def test_intervals_match_newcombes_worked_example():
    moved = change(share(48, 80), share(56, 70))
    assert (round(moved.low, 4), round(moved.high, 4), moved.movement) == (0.0524, 0.3339, "up")


@pytest.mark.parametrize(
    ("before", "after", "movement"),
    [((1, 10), (3, 10), "within_chance"), ((100, 1000), (300, 1000), "up"), ((30, 100), (0, 100), "down")],
)
def test_a_change_needs_the_counts_to_support_it(before, after, movement):
    assert change(share(*before), share(*after)).movement == movement
