"""Judges each practice on the selected sessions."""

from collections import defaultdict
from datetime import datetime
from typing import Literal

import msgspec

from tracemelon.queries.audit.findings import by_lack, lacking, rule_counts, sessions_lacking
from tracemelon.queries.audit.over import Over
from tracemelon.queries.audit.practices import Practice, load_practices
from tracemelon.queries.database import Database
from tracemelon.queries.selection import Selection

Standing = Literal["broken", "muted", "unseen", "holds_where_seen", "holds"]


class Line(msgspec.Struct, frozen=True):
    practice: Practice
    breaches: int
    muted: int
    trials: int  # rows that put it to the test where it could be seen
    unseen: int  # sessions that lack something it needs, and rows that hold too little
    lacks: dict[str, int]
    example: str | None  # of a breach

    @property
    def standing(self) -> Standing:
        if self.breaches or self.muted:
            return "broken" if self.breaches else "muted"
        if not self.trials:
            return "unseen"
        return "holds_where_seen" if self.unseen else "holds"


class Breach(msgspec.Struct, frozen=True):
    session_id: str
    span_id: str | None
    start_time: datetime | None
    message: str


class _Tally(msgspec.Struct, frozen=True):
    """The rows of a practice's subject, by the clauses that they meet."""

    broken: int
    muted: int
    unseen: int
    tested: int
    example: str | None


def checklist(database: Database, selection: Selection) -> list[Line]:
    """Empty when no session is selected."""
    groups = lacking(database, selection)
    if not groups:
        return []
    findings, tallies = rule_counts(database, selection), _tallies(database, selection)

    def line(practice: Practice) -> Line:
        own, needs = tallies[practice.name], practice.all_needs()
        fired = [findings[rule] for rule in practice.rules if rule in findings]
        return Line(
            practice,
            breaches=own.broken + sum(count.findings for count in fired),
            muted=own.muted + sum(count.muted for count in fired),
            trials=own.tested,
            unseen=own.unseen + sessions_lacking(groups, needs),
            lacks=by_lack(groups, needs),
            example=next((count.example for count in fired if count.example), own.example),
        )

    return [line(practice) for practice in load_practices()]


def breaches(database: Database, selection: Selection, practice: Practice, limit: int, offset: int = 0) -> list[Breach]:
    """The newest first. A practice is broken either by rules or by a clause of its own."""
    if practice.rules:
        subject, message, broken = "rule_findings", "message", f"NOT muted AND list_contains({[*practice.rules]}, rule)"
    else:
        subject, message, broken = practice.subject, practice.evidence, practice.broken
    sql = (
        f"SELECT session_id, span_id, start_time, {message} AS message FROM {subject} WHERE {broken} "
        "ORDER BY start_time DESC, session_id, span_id, message LIMIT $limit OFFSET $offset"
    )
    return Over(database, subject, sql).rows(Breach, selection, limit=limit, offset=offset)


def _tallies(database: Database, selection: Selection) -> dict[str, _Tally]:
    """Each subject is read once, for all of its practices."""
    by_subject = defaultdict(list)
    for practice in load_practices():
        by_subject[practice.subject].append(practice)
    tallies: dict[str, _Tally] = {}
    for subject, practices in by_subject.items():
        sql = f"SELECT {', '.join(map(_tally_column, practices))} FROM {subject}"
        [row] = Over(database, subject, sql).rows(dict[str, _Tally], selection)
        tallies |= row
    return tallies


def _tally_column(practice: Practice) -> str:
    is_seen = "".join(f" AND NOT list_contains(lacks, '{need}')" for need in practice.all_needs())
    return f"""{{
        broken: count(CASE WHEN {practice.broken} THEN 1 END),
        muted: count(CASE WHEN {practice.muted} THEN 1 END),
        unseen: count(CASE WHEN {practice.unseen} THEN 1 END),
        tested: count(CASE WHEN ({practice.tested}){is_seen} THEN 1 END),
        example: min(CASE WHEN {practice.broken} THEN {practice.evidence} END)
    }} AS {practice.name}"""
