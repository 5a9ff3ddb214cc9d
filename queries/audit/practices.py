"""The checklist's practices, read from practices.toml, which explains their keys."""

import tomllib
from functools import cache
from pathlib import Path

import msgspec

from tracemelon.queries.catalog import Rule, load_rules


class Practice(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    group: str
    name: str
    title: str
    subject: str
    tested: str
    trial: str
    record: str
    broken: str = "false"
    muted: str = "false"
    unseen: str = "false"
    evidence: str = "NULL"
    advice: str | None = None  # a rule brings its own
    rules: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()

    def its_rules(self) -> list[Rule]:
        return [rule for rule in load_rules() if rule.name in self.rules]

    def all_needs(self) -> list[str]:
        return sorted({*self.needs, *(need for rule in self.its_rules() for need in rule.needs)})


@cache
def load_practices() -> tuple[Practice, ...]:
    groups = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    entries = [{"group": group, **entry} for group, entries in groups.items() for entry in entries]
    return msgspec.convert(entries, tuple[Practice, ...])
