"""The first ten seconds: was the week better, and what should be fixed first?"""

from tracemelon.dashboard.report.document import Name, Text
from tracemelon.dashboard.report.labels import dates_of, weekday_and_date
from tracemelon.dashboard.ui.colours import NEUTRAL, VERDICT_COLOURS
from tracemelon.dashboard.ui.formats import counted, percent
from tracemelon.queries.report.model import FAILED_VERDICTS, Report
from tracemelon.queries.report.weeks import Week

_HEADLINES = {
    "worse": ("Worse than the week before", VERDICT_COLOURS["erroring"]),
    "better": ("Better than the week before", VERDICT_COLOURS["healthy"]),
    "no_real_change": ("No real change from the week before", NEUTRAL),
    "unclear": ("Less could be verified than the week before", VERDICT_COLOURS["unverified"]),
    "no_comparison": ("No week before it to compare with", NEUTRAL),
}


def scope(report: Report) -> Text:
    filters = {"service": report.service, "agent": report.agent}
    named: list[Text] = [[f" · {kind} ", Name(name)] for kind, name in filters.items() if name is not None]
    return [f"{dates_of(Week(report.first_day))}, {report.time_zone}", named or " · all services"]


def headline_and_colour(report: Report) -> tuple[str, str]:
    if not report.sessions:
        return "No sessions in this week", NEUTRAL
    headline, colour = _HEADLINES[report.comparison.direction]
    return headline + (" (partial week)" if report.partial else ""), colour


def opening(report: Report) -> Text:
    if not report.sessions:
        return _nothing(report)
    caveats = _partial(report) + (f" {report.outdated}" if report.outdated else "")
    return [_failures(report), _change(report), _first_fix(report), _violations(report), caveats]


def _nothing(report: Report) -> str:
    filtered = " that matches the filters" if report.service or report.agent else ""
    said = f"No session{filtered} began in {report.week}, so nothing can be said about it."
    if not (report.data_begins and report.data_ends):
        return f"{said} Load traces with tracemelon ingest."
    return f"{said} The data runs from {weekday_and_date(report.data_begins)} to {weekday_and_date(report.data_ends)}."


def _failures(report: Report) -> str:
    failed, sessions = report.failed.count if report.failed else 0, counted(report.sessions, "session")
    if failed:
        said = f"{failed:,} of {sessions} failed ({percent(failed, report.sessions)})"
        said += f", {report.silent_failures:,} of them with no red span to show it." if report.silent_failures else "."
    else:
        said = f"No failure was found in {sessions}."
    if dismissed := sum(report.reviews.false_alarms[verdict] for verdict in FAILED_VERDICTS):
        said += f" That leaves out {counted(dismissed, 'false alarm')} marked by reviewers."
    if unverified := report.verdicts["unverified"]:
        said += f" {'Another ' if failed else ''}{unverified:,} could not be verified."
    return said


def _change(report: Report) -> str:
    if not (failed := report.comparison.failed):
        return ""
    judged = {
        "up": "the rise is too large to be chance",
        "down": "the fall is too large to be chance",
        "within_chance": "a difference of this size may be chance",
    }[failed.movement]
    before = "In the partial week before" if report.trend[-2].partial else "The week before"
    said = f" {before}, {failed.before.count:,} of {failed.before.total:,} failed ({percent(failed.before.value)})"
    said += "." if failed.before.value == failed.after.value else f"; {judged}."
    if report.comparison.direction == "unclear":
        unverified = report.comparison.verdicts["unverified"]
        rise = f"from {percent(unverified.before.value)} to {percent(unverified.after.value)}"
        said += f" Unverified sessions rose {rise}, and may hide failures."
    return said


def _first_fix(report: Report) -> Text:
    if not (report.fix_first and (first := report.fix_first[0]).harmed):
        return ""
    harmed = f"harmed {counted(first.harmed, 'session')}."
    if first.tool:
        return [" Fix ", Name(first.tool), f" first: its worst failure {harmed}"]
    return f" Start with “{first.title}”, which {harmed}"


def _violations(report: Report) -> str:
    count = sum(case.review != "false_alarm" for violation in report.violations for case in violation.cases)
    return f" There {'was' if count == 1 else 'were'} {counted(count, 'approval violation')}." if count else ""


def _partial(report: Report) -> str:
    edges = []
    if "data_begins" in report.partial and report.data_begins:
        edges.append(f"begins on {weekday_and_date(report.data_begins)}")
    if "data_ends" in report.partial and report.data_ends:
        edges.append(f"ends on {weekday_and_date(report.data_ends)}")
    causes = [f"the data {' and '.join(edges)}"] if edges else []
    if "in_progress" in report.partial:
        causes.append("it is not over yet")
    return f" This week is partial: {' and '.join(causes)}." if causes else ""
