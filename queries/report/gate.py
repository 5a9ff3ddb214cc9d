"""The CI gate: conditions on verdicts and rules, each with a tolerance, held against every session of a store."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from fractions import Fraction

from msgspec import Struct

from tracemelon.queries.catalog import load_rules
from tracemelon.queries.database import Database, fetch, sql_file
from tracemelon.queries.errors import UserError
from tracemelon.queries.report.model import FAILED_VERDICTS, Unchecked
from tracemelon.queries.selection import Selection, fetch_selected
from tracemelon.queries.verdicts import VERDICT_LABELS, VERDICTS

DEFAULT_CONDITIONS = ("silent_failure", "erroring", "approvals")

_TOLERANCE = re.compile(r"\d{1,9}|(100|\d\d?(\.\d{1,6})?)%", re.ASCII)
_FAMILY_LABELS = {
    "answers": "Wrong answers",
    "loop": "Loop findings",
    "budgets": "Budget findings",
    "approvals": "Approval violations",
}


class Finding(Struct):
    rule: str
    family: str
    message: str


class Session(Struct):
    session_id: str
    service: str | None
    active_seconds: float | None
    verdict: str
    reason: str
    findings: list[Finding]
    muted: int


class Condition(Struct, frozen=True):
    name: str  # a verdict, "failed", a rule or a family of rules
    label: str
    tolerance: str  # a number of sessions, or a percentage of them

    def tolerates(self, count: int, total: int) -> bool:
        if self.tolerance.endswith("%"):
            return 100 * count <= Fraction(self.tolerance[:-1]) * total
        return count <= int(self.tolerance)

    def reasons(self, session: Session) -> list[str]:
        """Why the session meets the condition; nothing when it does not."""
        if session.verdict in (FAILED_VERDICTS if self.name == "failed" else (self.name,)):
            return [session.reason]
        return [finding.message for finding in session.findings if self.name in (finding.rule, finding.family)]


class Outcome(Struct):
    condition: Condition
    reasons: dict[str, list[str]]  # by the id of each session that meets it
    passed: bool


class Gate(Struct):
    sessions: list[Session]
    outcomes: list[Outcome]
    unchecked: list[Unchecked]  # narrowed to the rules that the conditions depend on

    @property
    def passed(self) -> bool:
        return bool(self.sessions) and all(outcome.passed for outcome in self.outcomes)


def parse_conditions(options: Iterable[str]) -> list[Condition]:
    """Each option is a list such as "erroring=5%,tool_loop=2,approvals". No option gives the default conditions."""
    labels = VERDICT_LABELS | {"failed": "Failed"} | _FAMILY_LABELS | {rule.name: rule.title for rule in load_rules()}
    del labels["healthy"]
    conditions = {}
    for item in [item for option in options for item in option.split(",")] or DEFAULT_CONDITIONS:
        name, has_tolerance, tolerance = map(str.strip, item.partition("="))
        if name not in labels:
            nearest = get_close_matches(name, labels, n=1)
            hint = f"Did you mean {nearest[0]}?" if nearest else f"Choose from {', '.join(labels)}."
            raise UserError(f"--fail-on does not know {name!r}. {hint}")
        if has_tolerance and not _TOLERANCE.fullmatch(tolerance):
            raise UserError(f"--fail-on tolerates a share or a count of sessions, as in {name}=5% or {name}=3.")
        conditions[name] = Condition(name, labels[name], tolerance or "0")
    return list(conditions.values())


def run_gate(database: Database, conditions: list[Condition]) -> Gate:
    sessions = fetch(database, sql_file("report/gate_sessions"), Session, verdicts=list(VERDICTS))
    outcomes = []
    for condition in conditions:
        reasons = {session.session_id: found for session in sessions if (found := condition.reasons(session))}
        outcomes.append(Outcome(condition, reasons, condition.tolerates(len(reasons), len(sessions))))
    return Gate(sessions, outcomes, _unchecked(database, {condition.name for condition in conditions}))


def _unchecked(database: Database, names: set[str]) -> list[Unchecked]:
    fails_on_verdict = bool(names & {"failed", *FAILED_VERDICTS})
    relied_on = {
        rule.name
        for rule in load_rules()
        if names & {rule.name, rule.family} or (rule.fails_the_run and fails_on_verdict)
    }
    return [
        Unchecked(row.lack, row.sessions, rules)
        for row in fetch_selected(database, "report/unchecked", Unchecked, Selection())
        if (rules := [rule for rule in row.rules if rule in relied_on])
    ]
