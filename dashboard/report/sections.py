"""The sections after the opening and the failures, each a few sentences and a table."""

from tracemelon.dashboard.report.document import Block, Charts, Name, Paragraph, Section, Table, Tag, Text, joined
from tracemelon.dashboard.report.labels import lack_label
from tracemelon.dashboard.report.links import Links
from tracemelon.dashboard.ui.colours import VERDICT_COLOURS
from tracemelon.dashboard.ui.formats import UNKNOWN, counted, dollars, duration, number, percent
from tracemelon.dashboard.ui.labels import BUDGET_LABELS, STRATEGY_LABELS, rule_named
from tracemelon.queries.audit.budgets.use import standing_filters
from tracemelon.queries.report.intervals import Change
from tracemelon.queries.report.model import Case, Report, Spend, ToolCoverage, Usage, WeekTotals
from tracemelon.queries.verdicts import VERDICT_LABELS

_MOST_ROWS = 10


def at_a_glance(report: Report, links: Links) -> Section:
    head = ["Week", "Sessions", "Failed", "Share failed (95% interval)", "Spans claim success", "Found healthy"]
    rows = [_trend_row(week) for week in report.trend]
    return Section("At a glance", [Charts(report, Table(head, rows))])


def _trend_row(week: WeekTotals) -> list[Text]:
    label = week.week + (" (partial)" if week.partial else "")
    if not (week.failed and week.claimed_success and week.found_success):
        return [label, "0", *[UNKNOWN] * 4]
    failed = f"{percent(week.failed.value)} ({percent(week.failed.low)} to {percent(week.failed.high)})"
    success = percent(week.claimed_success.value), percent(week.found_success.value)
    return [label, number(week.sessions), number(week.failed.count), failed, *success]


def verdicts(report: Report, links: Links) -> Section:
    reviews = report.reviews
    reviewed = {"Confirmed": reviews.confirmed, "False alarms": reviews.false_alarms, "Fixed": reviews.fixed}
    reviewed = reviewed if any(sum(counts.values()) for counts in reviewed.values()) else {}
    rows: list[list[Text]] = [
        [
            Tag(label, VERDICT_COLOURS[verdict]),
            links.count(report.verdicts[verdict], verdict=verdict),
            percent(report.verdicts[verdict], report.sessions),
            *_against_week_before(report.comparison.verdicts.get(verdict)),
            *(number(counts[verdict]) for counts in reviewed.values()),
        ]
        for verdict, label in VERDICT_LABELS.items()
    ]
    muted = [f"{rule_named(row.rule).title} ({row.muted:,})" for row in report.findings if row.muted]
    note = "Only a healthy session counts as a success."
    note += "" if reviewed else " No session of this week has been reviewed."
    note += f" Findings muted by the policy: {', '.join(muted)}." if muted else " No finding was muted."
    head = ["Verdict", "Sessions", "Share", "Week before", "Change", *reviewed]
    return Section("Sessions by verdict", [Table(head, rows), Paragraph(note, is_note=True)])


def _against_week_before(change: Change | None) -> list[Text]:
    if change is None:
        return [UNKNOWN, UNKNOWN]
    return [
        percent(change.before.value),
        {"up": "Up", "down": "Down", "within_chance": "Within chance"}[change.movement],
    ]


def detection_gaps(report: Report, links: Links) -> Section:
    title, calls = "Detection gaps and contract coverage", sum(tool.calls for tool in report.tools)
    if not calls:
        return Section(title, [Paragraph("No tool call was recorded.")])
    known, unverified = report.detection_gaps[0].failures, report.detection_gaps[0].unverified
    hidden = sum(tool.hidden for tool in report.tools)
    said = f"{known:,} of {counted(calls, 'tool call')} failed or returned only a part"
    said += f", {hidden:,} of them on a green span." if hidden else "."
    if unverified:
        said += (
            f" Another {unverified:,} could not be verified, so the true number may be up to {known + unverified:,}."
        )
    with_contract = sum(tool.with_contract for tool in report.tools)
    said += f" {percent(with_contract, calls)} of calls carry a result contract: a status that the tool itself reports."
    blocks: list[Block] = [Paragraph(said)]
    if known:
        head = ["Way of instrumenting", "Known failures caught", "False alarms", "Failed sessions left all green"]
        rows: list[list[Text]] = [
            [
                label,
                f"{row.detected:,} of {known:,}",
                number(row.false_alarms),
                f"{row.all_green_sessions:,} of {row.failed_sessions:,}",
            ]
            for strategy, label in STRATEGY_LABELS.items()
            for row in report.detection_gaps
            if row.strategy == strategy
        ]
        note = "The counts depend on the week's mix of failures. A tool with a contract has all of its failures "
        note += "caught by definition."
        blocks += [Table(head, rows), Paragraph(note, is_note=True)]
    wanting = [tool for tool in report.tools if tool.with_contract < tool.calls and (tool.hidden or tool.unverified)]
    if wanting:
        names: list[Text] = [[Name(tool.tool), f" ({_unseen_calls(tool)})"] for tool in wanting[:3]]
        blocks.append(Paragraph(["A contract would help most on ", joined(names), "."]))
    return Section(title, blocks)


def _unseen_calls(tool: ToolCoverage) -> str:
    counts = {"failed on a green span": tool.hidden, "unverified": tool.unverified}
    return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)


def budgets(report: Report, links: Links) -> Section:
    stopped, failed, total = report.waste.stopped_by_budget, report.waste.failed, report.usage.spend
    said = "No spend is known to be wasted, since no session failed."
    if failed.sessions:
        said = f"The {counted(failed.sessions, 'failed session')} cost {_spend(failed)}"
        is_all_known = failed.cost_usd is not None and total.cost_usd and total.priced == total.sessions
        said += f", {percent(failed.cost_usd, total.cost_usd)} of the week's spend." if is_all_known else "."
    if stopped.sessions:
        said += f" A budget stopped {stopped.sessions:,} of them, which cost {_spend(stopped)}."
    head = ["Sessions by budget", "Ran past it", "Stopped by it", "Near it (80%)", "No limit set", "Use unknown"]
    rows: list[list[Text]] = [
        [
            BUDGET_LABELS[row.budget],
            links.count(row.overrun, **standing_filters(row.budget, "overrun")),
            links.count(row.exhausted, **standing_filters(row.budget, "exhausted")),
            links.count(row.near, **standing_filters(row.budget, "near")),
            number(row.without_limit),
            links.count(row.unknown, **standing_filters(row.budget, "unknown")),
        ]
        for row in report.budgets
    ]
    blocks: list[Block] = [Paragraph(said), Table(head, rows)]
    findings: list[Text] = [
        [f"{rule_named(row.rule).title} (", links.count(row.sessions, rule=row.rule), ")"]
        for row in report.findings
        if row.sessions and row.family in ("loop", "budgets")
    ]
    if findings:
        blocks.append(Paragraph(["Sessions with a finding on loops or budgets: ", joined(findings), "."]))
    return Section("Budgets and wasted spend", blocks)


def _spend(spend: Spend) -> str:
    if spend.cost_usd is None:
        return "an unknown amount"
    unpriced = spend.sessions - spend.priced
    return f"at least {dollars(spend.cost_usd)} ({unpriced:,} of unknown cost)" if unpriced else dollars(spend.cost_usd)


def approvals(report: Report, links: Links) -> Section:
    total = report.approvals
    said = "No request for approval was recorded."
    if total.requests:
        decisions = f"{total.approved:,} approved, {total.rejected:,} rejected, {total.pending:,} pending"
        said = f"{counted(total.requests, 'request')}: {decisions}."
    if total.median_wait_seconds is not None:
        median, longest = duration(total.median_wait_seconds), duration(total.longest_wait_seconds)
        said += f" The median wait for a person was {median}, the longest {longest}."
    if total.without_request:
        said += f" {counted(total.without_request, 'call')} that needed approval ran without a request."
    if not report.violations:
        is_partly_checked = any(
            rule_named(rule).family == "approvals" for row in report.unchecked for rule in row.rules
        )
        said += f" No violation was found{' in what could be checked' if is_partly_checked else ''}."
    blocks: list[Block] = [Paragraph(said)]
    if report.approvals_by_tool:
        rows: list[list[Text]] = [
            [
                Name(row.tool),
                *map(number, (row.approved, row.rejected, row.pending, row.without_request)),
                *map(duration, (row.median_wait_seconds, row.longest_wait_seconds)),
            ]
            for row in report.approvals_by_tool
        ]
        blocks += _capped(
            ["Tool", "Approved", "Rejected", "Pending", "Not asked", "Median wait", "Longest"], rows, "tool"
        )
    if report.violations:
        rows = [
            [
                [rule_named(row.rule).title, " (", Name(row.tool), ")"],
                joined([_case(case, links) for case in row.cases]),
                rule_named(row.rule).advice,
            ]
            for row in report.violations
        ]
        blocks.append(Table(["Violation", "Sessions", "What to do"], rows, range(0)))
    return Section("Approvals", blocks)


def _case(case: Case, links: Links) -> Text:
    return [links.session(case), f" ({case.review.replace('_', ' ')})" if case.review else ""]


def cost_and_latency(report: Report, links: Links) -> Section:
    now, before = report.usage, report.usage_week_before
    said = f"The week cost {_spend(now.spend)}. {_latency(now)}"
    if before.spend.sessions:
        said += f" The week before cost {_spend(before.spend)} for {counted(before.spend.sessions, 'session')}."
        said += f" {_latency(before)}"
    rows: list[list[Text]] = [
        [
            Name(row.service),
            links.count(row.spend.sessions, service=row.service) if row.service else number(row.spend.sessions),
            f"{row.failed:,} ({percent(row.failed, row.spend.sessions)})",
            ("at least " if 0 < row.spend.priced < row.spend.sessions else "") + dollars(row.spend.cost_usd),
            dollars(row.median_cost_usd),
            duration(row.median_seconds),
            duration(row.p95_seconds),
        ]
        for row in report.usage_by_service
    ]
    head = ["Service", "Sessions", "Failed", "Cost", "Median cost", "Median time", "95% within"]
    return Section("Cost and latency", [Paragraph(said), *_capped(head, rows, "service")])


def _latency(usage: Usage) -> str:
    median, p95 = duration(usage.median_seconds), duration(usage.p95_seconds)
    return f"Its median session took {median}, and 95% ended within {p95}."


def unchecked(report: Report, links: Links) -> Section:
    blocks: list[Block] = []
    if unverified := report.verdicts["unverified"]:
        label = f"{counted(unverified, 'session')} could not be verified"
        why = ": a result was empty or not recorded, and a true zero looks the same as a swallowed error."
        blocks.append(Paragraph([links.sessions(label, verdict="unverified"), why]))
    rows: list[list[Text]] = [
        [
            lack_label(row.lack),
            links.count(row.sessions, lacks=row.lack),
            ", ".join(rule_named(rule).title for rule in row.rules),
        ]
        for row in report.unchecked
    ]
    if rows:
        blocks.append(Table(["What was missing", "Sessions", "Rules that could not run there"], rows, range(1, 2)))
    return Section("What could not be checked", blocks or [Paragraph("Every rule had what it needs in every session.")])


def _capped(head: list[str], rows: list[list[Text]], noun: str) -> list[Block]:
    table, more = Table(head, rows[:_MOST_ROWS]), len(rows[_MOST_ROWS:])
    return [table, Paragraph(f"{counted(more, f'more {noun}')} not shown.", is_note=True)] if more else [table]
