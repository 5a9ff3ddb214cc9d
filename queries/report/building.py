"""Puts one week's report together."""

from collections import defaultdict
from datetime import date
from zoneinfo import ZoneInfo

import msgspec

from tracemelon.queries.audit.approvals import trail
from tracemelon.queries.audit.budgets.use import BUDGETS, summaries
from tracemelon.queries.browse.gaps import strategies
from tracemelon.queries.database import Database, RowT
from tracemelon.queries.report import model
from tracemelon.queries.report.advice import title_and_advice
from tracemelon.queries.report.calendar import Calendar, read_calendar
from tracemelon.queries.report.comparing import compare, trend_of
from tracemelon.queries.report.intervals import share
from tracemelon.queries.report.weeks import Week
from tracemelon.queries.review.elsewhere import outdated_notice
from tracemelon.queries.selection import Selection, fetch_selected
from tracemelon.queries.verdicts import VERDICTS

TREND_WEEKS = 8
THINGS_TO_FIX = 5


class _Count(msgspec.Struct):
    place: int
    verdict: str
    sessions: int
    without_red: int
    false_alarms: int
    confirmed: int
    fixed: int


def build_report(
    database: Database,
    time_zone: str,
    week: Week | None = None,
    service: str | None = None,
    agent: str | None = None,
    today: date | None = None,
) -> model.Report:
    """Without a week, the last complete one with data."""
    calendar = read_calendar(database, time_zone, service, agent, today)
    week = week or calendar.default_week()
    weeks = [week - ago for ago in reversed(range(TREND_WEEKS))]
    starts = [each.start(calendar.zone) for each in weeks]
    this_week = selection_of(week, time_zone, service, agent)
    last_week = this_week.but(since=starts[-2], until=starts[-1])
    all_weeks = this_week.but(since=starts[0])

    def rows(name: str, row_type: type[RowT], selection: Selection = this_week, **parameters: object) -> list[RowT]:
        return fetch_selected(database, f"report/{name}", row_type, selection, **parameters)

    counts = defaultdict[int, list[_Count]](list)
    for count in rows("weekly_totals", _Count, all_weeks, starts=starts):
        counts[count.place].append(count)
    trend = [_totals(each, counts[place], calendar) for place, each in enumerate(weeks, 1)]
    before, totals = trend[-2:]

    failures = rows("failures", model.Failure, all_weeks, last_week=starts[-2], this_week=starts[-1])
    for failure in failures:
        failure.title, failure.advice = title_and_advice(failure)
        failure.trend = trend_of(failure, before, totals)
    to_fix = [failure for failure in failures if failure.example]

    decided = trail.totals(database, this_week)
    budgets = summaries(database, this_week)
    usage, *usage_by_service = rows("usage", model.Usage)
    return model.Report(
        **msgspec.structs.asdict(totals),
        first_day=week.monday,
        last_day=week.sunday,
        time_zone=time_zone,
        service=service,
        agent=agent,
        data_begins=calendar.first_day,
        data_ends=calendar.last_day,
        comparison=compare(before, totals),
        trend=trend,
        fix_first=to_fix[:THINGS_TO_FIX],
        other_failures=len(to_fix[THINGS_TO_FIX:]),
        changed_failures=[failure for failure in failures if failure.trend],
        detection_gaps=list(strategies(database, this_week).values()),
        tools=rows("tools", model.ToolCoverage),
        budgets=[msgspec.convert(budgets[name], model.Budget, from_attributes=True) for name in BUDGETS if budgets],
        waste=rows("waste", model.Waste)[0],
        approvals=next(_approvals(row) for row in decided if row.by == "all"),
        approvals_by_tool=[_approvals(row) for row in decided if row.by == "tool"],
        violations=rows("violations", model.Violation),
        findings=rows("findings", model.RuleCount),
        usage=usage,
        usage_week_before=rows("usage", model.Usage, last_week)[0],
        usage_by_service=usage_by_service,
        unchecked=rows("unchecked", model.Unchecked),
        outdated=outdated_notice(database),
    )


def selection_of(week: Week, time_zone: str, service: str | None, agent: str | None) -> Selection:
    zone = ZoneInfo(time_zone)
    return Selection(since=week.start(zone), until=(week + 1).start(zone)).but(service=service, agent=agent)


def _approvals(totals: trail.Totals) -> model.Approvals:
    return model.Approvals(
        tool=totals.name,
        requests=totals.decided + totals.pending,
        approved=totals.approved,
        rejected=totals.rejected,
        pending=totals.pending,
        without_request=totals.unasked,
        median_wait_seconds=totals.median_wait_seconds,
        longest_wait_seconds=totals.longest_wait_seconds,
    )


def _totals(week: Week, counts: list[_Count], calendar: Calendar) -> model.WeekTotals:
    def by_verdict(column: str) -> dict[str, int]:
        return dict.fromkeys(VERDICTS, 0) | {count.verdict: getattr(count, column) for count in counts}

    verdicts = by_verdict("sessions")
    reviews = model.Reviews(by_verdict("confirmed"), by_verdict("false_alarms"), by_verdict("fixed"))
    sessions = sum(verdicts.values())
    failed = sum(verdicts[verdict] - reviews.false_alarms[verdict] for verdict in model.FAILED_VERDICTS)
    return model.WeekTotals(
        week=str(week),
        partial=calendar.cuts(week) if sessions else [],
        sessions=sessions,
        verdicts=verdicts,
        reviews=reviews,
        failed=share(failed, sessions) if sessions else None,
        claimed_success=share(sum(count.without_red for count in counts), sessions) if sessions else None,
        found_success=share(verdicts["healthy"], sessions) if sessions else None,
    )
