"""What changed from the week before. A change counts only when its interval leaves out zero."""

from tracemelon.queries.report.intervals import Change, change, share
from tracemelon.queries.report.model import Comparison, Direction, Failure, FailureTrend, WeekTotals
from tracemelon.queries.verdicts import VERDICTS


def compare(before: WeekTotals, after: WeekTotals) -> Comparison:
    if not (before.failed and after.failed):
        return Comparison("no_comparison")
    verdicts = {
        verdict: change(
            share(before.verdicts[verdict], before.sessions), share(after.verdicts[verdict], after.sessions)
        )
        for verdict in VERDICTS
    }
    failed = change(before.failed, after.failed)
    return Comparison(_direction(failed, verdicts["unverified"]), failed, verdicts)


def _direction(failed: Change, unverified: Change) -> Direction:
    if failed.movement == "up":
        return "worse"
    if unverified.movement == "up":  # failures may only have gone out of sight
        return "unclear"
    return "better" if failed.movement == "down" else "no_real_change"


def trend_of(failure: Failure, before: WeekTotals, after: WeekTotals) -> FailureTrend | None:
    if not (before.sessions and after.sessions):
        return None
    if failure.harmed and not failure.seen_earlier:
        return "new"
    moved = change(share(failure.harmed_week_before, before.sessions), share(failure.harmed, after.sessions)).movement
    if moved == "down":
        return "shrinking" if failure.harmed or failure.recovered else "gone"
    return "growing" if moved == "up" else None
