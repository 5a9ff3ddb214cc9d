"""How often each rule fired, and how many sessions it could not check."""

from collections.abc import Collection, Sequence

import msgspec

from tracemelon.queries.audit.over import Over
from tracemelon.queries.database import Database, sql_file
from tracemelon.queries.selection import Selection, fetch_selected


class RuleCount(msgspec.Struct, frozen=True):
    rule: str
    findings: int = 0  # without the muted ones
    muted: int = 0
    example: str | None = None


class Lacking(msgspec.Struct, frozen=True):
    lacks: frozenset[str]
    sessions: int


def rule_counts(database: Database, selection: Selection) -> dict[str, RuleCount]:
    counts = Over(database, "rule_findings", sql_file("audit/rule_counts")).rows(RuleCount, selection)
    return {count.rule: count for count in counts}


def lacking(database: Database, selection: Selection) -> list[Lacking]:
    return fetch_selected(database, "audit/lacking", Lacking, selection)


def sessions_lacking(groups: Sequence[Lacking], needs: Collection[str]) -> int:
    return sum(group.sessions for group in groups if not group.lacks.isdisjoint(needs))


def by_lack(groups: Sequence[Lacking], needs: Collection[str]) -> dict[str, int]:
    """The sessions that lack each of the needs, for those that some do."""
    return {need: sessions for need in sorted(needs) if (sessions := sessions_lacking(groups, [need]))}
