"""The sections on what to fix, and on which failures came or went."""

from tracemelon.dashboard.report.document import (
    Block,
    Item,
    Name,
    Paragraph,
    Ranking,
    Section,
    Table,
    Tag,
    Text,
    joined,
)
from tracemelon.dashboard.report.links import Links
from tracemelon.dashboard.ui.colours import VERDICT_COLOURS
from tracemelon.dashboard.ui.formats import counted, number
from tracemelon.queries.report.model import Failure, Report

_MOST_CHANGES = 10
_MOST_SERVICES = 3
_TREND_TAGS = {
    "growing": Tag("Growing", VERDICT_COLOURS["erroring"]),
    "new": Tag("New", VERDICT_COLOURS["degraded"]),
    "gone": Tag("Gone", VERDICT_COLOURS["healthy"]),
    "shrinking": Tag("Shrinking", VERDICT_COLOURS["healthy"]),
}


def fix_first(report: Report, links: Links) -> Section:
    if not report.fix_first:
        return Section("Fix first", [Paragraph("No failure was found that needs fixing.")])
    items = [_item(failure, report, links) for failure in report.fix_first]
    note = "Ranked by sessions harmed: failed, or left with part of a result. False alarms do not count."
    if report.other_failures:
        note += f" {counted(report.other_failures, 'lesser failure')} not shown."
    return Section("Fix first", [Ranking(items), Paragraph(note, is_note=True)])


def changes(report: Report, links: Links) -> Section:
    title = "New, growing and gone"
    if report.comparison.direction == "no_comparison":
        return Section(title, [Paragraph("The week before has no sessions to compare with.")])
    # The largest changes are kept, whichever way they go.
    changed = sorted(report.changed_failures, key=lambda failure: -abs(failure.harmed - failure.harmed_week_before))
    rows: list[list[Text]] = [
        [tag, _what(failure), number(failure.harmed_week_before), _harmed(failure, links, number(failure.harmed))]
        for trend, tag in _TREND_TAGS.items()
        for failure in changed[:_MOST_CHANGES]
        if failure.trend == trend
    ]
    earlier = sum(week.sessions > 0 for week in report.trend[:-1])
    note = f"New: not seen in the {counted(earlier, 'earlier week')} with data. The others moved by more than chance."
    if more := len(changed[_MOST_CHANGES:]):
        note += f" {counted(more, 'smaller change')} not shown."
    blocks: list[Block] = [
        Table(["Change", "Failure", "Harmed before", "Harmed now"], rows, range(2, 4)),
        Paragraph(note, is_note=True),
    ]
    return Section(title, blocks if rows else [Paragraph("No failure is new, and none moved by more than chance.")])


def _item(failure: Failure, report: Report, links: Links) -> Item:
    tag: Text = [" ", _TREND_TAGS[failure.trend]] if failure.trend else ""
    example: Text = [" Example: ", links.session(failure.example)] if failure.example else ""
    message: list[Text] = [Name(failure.template)] if failure.template else []
    return Item(
        [_title(failure), tag], [*message, [_extent(failure, report, links), example], f"What to do: {failure.advice}"]
    )


def _title(failure: Failure) -> Text:
    return [Name(failure.tool), f": {failure.title.lower()}"] if failure.tool else failure.title


def _what(failure: Failure) -> Text:
    if not failure.template:
        return _title(failure)
    return [Name(failure.tool) if failure.tool else failure.title, ": ", Name(failure.template)]


def _extent(failure: Failure, report: Report, links: Links) -> Text:
    services = joined([Name(service) for service in failure.services[:_MOST_SERVICES]])
    where: list[Text] = [" in ", services] if failure.services else []
    if len(failure.services) > _MOST_SERVICES:
        where.append(" and others")
    elif len(failure.services) == len(failure.versions) == 1:
        where += [" ", Name(failure.versions[0])]
    before = f", against {failure.harmed_week_before:,} the week before" if report.comparison.failed else ""
    counts = {
        "gave a wrong answer": failure.wrong_answers,
        "more recovered": failure.recovered if failure.harmed else 0,
        "confirmed by reviewers": failure.confirmed,
        "marked as fixed": failure.fixed,
        "more marked as a false alarm": failure.false_alarms,
    }
    details = "; ".join(f"{count:,} {what}" for what, count in counts.items() if count)
    lead = (
        f"{counted(failure.harmed, 'session')} harmed"
        if failure.harmed
        else f"{counted(failure.recovered, 'session')} recovered from it"
    )
    return [_harmed(failure, links, lead), where, before if failure.harmed else "", f"; {details}." if details else "."]


def _harmed(failure: Failure, links: Links, label: str) -> Text:
    if not failure.example:
        return label
    if failure.kind == "unverified_call":
        return links.sessions(label, tool=failure.tool, outcome="unverified", answers_from=failure.tool)
    if failure.tool and failure.template:
        return links.sessions(label, tool=failure.tool, template=failure.template)
    return links.sessions(label, tool=failure.tool, problem=failure.kind if failure.harmed else "recovered_model_call")
