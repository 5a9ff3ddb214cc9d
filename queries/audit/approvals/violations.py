"""What the approval rules found, and what they could not check."""

from contextlib import suppress
from datetime import datetime

import msgspec

from tracemelon.queries.audit.findings import RuleCount, by_lack, lacking, rule_counts, sessions_lacking
from tracemelon.queries.audit.over import Over
from tracemelon.queries.catalog import load_rules
from tracemelon.queries.database import Database, sql_file
from tracemelon.queries.selection import Selection


class Overview(msgspec.Struct, frozen=True):
    sessions: int
    counts: list[RuleCount]  # of the rules with findings that are not muted, the most first
    muted: int
    unchecked: int  # sessions that some approval rule could not check
    lacks: dict[str, int]

    @property
    def violations(self) -> int:
        return sum(count.findings for count in self.counts)


class Violation(msgspec.Struct, frozen=True):
    session_id: str
    span_id: str
    rule: str
    tool: str | None
    start_time: datetime | None
    message: str
    user_id: str | None
    agent: str | None
    approver: str | None
    arguments: str | None  # as put to the approver
    ran_arguments: str | None


class Compared(msgspec.Struct, frozen=True):
    """One argument, as JSON. None: that side does not have it."""

    name: str
    approved: str | None
    ran: str | None


def overview(database: Database, selection: Selection) -> Overview:
    rules = {rule.name: rule for rule in load_rules() if rule.family == "approvals"}
    needs = {need for rule in rules.values() for need in rule.needs}
    counts = [count for name, count in rule_counts(database, selection).items() if name in rules]
    groups = lacking(database, selection)
    return Overview(
        sessions=sum(group.sessions for group in groups),
        counts=sorted((count for count in counts if count.findings), key=lambda count: (-count.findings, count.rule)),
        muted=sum(count.muted for count in counts),
        unchecked=sessions_lacking(groups, needs),
        lacks=by_lack(groups, needs),
    )


def violations(
    database: Database, selection: Selection, rule: str | None, limit: int, offset: int = 0
) -> list[Violation]:
    page = Over(database, "rule_findings", sql_file("audit/approvals/violations"))
    return page.rows(Violation, selection, of_rule=rule, limit=limit, offset=offset)


def compare_arguments(approved: str, ran: str) -> list[Compared]:
    """Argument by argument, or as two texts when either is no JSON object or was cut short."""
    with suppress(msgspec.DecodeError, RecursionError):
        before, after = (msgspec.json.decode(text, type=dict[str, msgspec.Raw]) for text in (approved, ran))
        return [Compared(name, _text(before.get(name)), _text(after.get(name))) for name in before | after]
    return [Compared("All", approved, ran)]


def _text(value: msgspec.Raw | None) -> str | None:
    return None if value is None else bytes(value).decode()
