"""The rules, read from their SQL files. Each file opens with its own documentation."""

import re
from functools import cache
from pathlib import Path

import msgspec

_RULES = Path(__file__).parent / "rules"
_HEADER_LINE = re.compile(r"^-- ([a-z ]+): (.+)$", re.MULTILINE)
FAMILIES = ("answers", "loop", "budgets", "approvals")


class Rule(msgspec.Struct, frozen=True):
    name: str
    family: str
    title: str
    severity: str  # high, medium or low
    fails_the_run: bool
    needs: tuple[str, ...]  # a session that lacks one of these has not been checked
    flags: str
    why: str
    advice: str
    sql: str  # selects n and message, and perhaps tool and cause_n


@cache
def load_rules() -> tuple[Rule, ...]:
    return tuple(_read(path) for family in FAMILIES for path in sorted((_RULES / family).glob("*.sql")))


def _read(path: Path) -> Rule:
    sql = path.read_text(encoding="utf-8")
    header = dict(_HEADER_LINE.findall(sql))
    return Rule(
        name=path.stem,
        family=path.parent.name,
        title=header["title"],
        severity=header["severity"],
        fails_the_run=header.get("fails the run") == "yes",
        needs=tuple(header["needs"].split(", ")) if "needs" in header else (),
        flags=header["flags"],
        why=header["why"],
        advice=header["advice"],
        sql=sql,
    )
