"""What applying a policy changed."""

from typing import TYPE_CHECKING

import msgspec

from tracemelon.queries.audit.findings import RuleCount, rule_counts
from tracemelon.queries.catalog import load_rules
from tracemelon.queries.database import Database, connect, sql_file
from tracemelon.queries.selection import Selection

if TYPE_CHECKING:
    import pyarrow as pa


class Snapshot(msgspec.Struct, frozen=True):
    verdicts: "pa.Table"
    rules: dict[str, RuleCount]


class Moved(msgspec.Struct, frozen=True):
    before: str
    after: str
    sessions: int
    examples: list[str]


class Change(msgspec.Struct, frozen=True):
    sessions: int
    moves: list[Moved]
    rules: list[tuple[RuleCount, RuleCount]]  # before and after, where they differ


def snapshot(database: Database) -> Snapshot:
    return Snapshot(database.query("SELECT session_id, verdict FROM sessions"), rule_counts(database, Selection()))


def change_between(before: Snapshot, after: Snapshot) -> Change:
    with connect() as connection:
        connection.register("before", before.verdicts)
        connection.register("after", after.verdicts)
        moves = connection.execute(sql_file("audit/verdict_changes")).fetchall()
    counts = [
        (before.rules.get(rule.name, RuleCount(rule.name)), after.rules.get(rule.name, RuleCount(rule.name)))
        for rule in load_rules()
    ]
    return Change(
        len(after.verdicts),
        [Moved(*move) for move in moves],
        [(old, new) for old, new in counts if (old.findings, old.muted) != (new.findings, new.muted)],
    )
