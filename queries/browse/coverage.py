"""What the traces lack, which checks that turns off, and the switch that records it."""

from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import msgspec

from tracemelon.queries.database import Database
from tracemelon.queries.selection import Selection, fetch_selected


class Switch(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    advice: str
    code: str = ""
    language: str = "python"


class Lack(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    effect: str
    switch: str  # its key among the switches
    in_policy: bool = False  # the policy can supply it


class Framework(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    scopes: list[str]  # wildcard patterns
    switches: dict[str, Switch]


class Advice(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    lacks: dict[str, Lack]
    switches: dict[str, Switch]  # for any framework that has none of its own
    frameworks: list[Framework]


class Remedy(msgspec.Struct, frozen=True):
    switch: Switch
    sources: list[str]  # the frameworks, or unrecognised scopes, whose sessions it would mend


class Gap(msgspec.Struct, frozen=True):
    name: str
    lack: Lack
    sessions: int
    services: list[str]
    disabled_checks: list[str]


class Fix(msgspec.Struct, frozen=True):
    """Gaps that one switch closes, and that switch in each framework that has them."""

    gaps: list[Gap]
    remedies: list[Remedy]

    @property
    def in_policy(self) -> bool:
        return self.gaps[0].lack.in_policy


class CheckRow(msgspec.Struct, frozen=True):
    rule: str
    title: str
    flags: str
    unchecked: int
    fired: int


class _LackRow(msgspec.Struct, frozen=True):
    lack: str
    instrumentation: str
    sessions: int
    services: list[str]
    disabled_checks: list[str]


@cache
def advice() -> Advice:
    return msgspec.toml.decode(Path(__file__).with_name("switches.toml").read_bytes(), type=Advice)


def switch_for(lack: str, scope: str) -> tuple[str, Switch]:
    """The name of the framework behind an instrumentation scope, and its switch."""
    key = advice().lacks[lack].switch
    known = [each for each in advice().frameworks if any(fnmatchcase(scope, pattern) for pattern in each.scopes)]
    switch = next((each.switches[key] for each in known if key in each.switches), advice().switches[key])
    return (known[0].name if known else scope), switch


def fixes(database: Database, selection: Selection) -> list[Fix]:
    """In the order of switches.toml, which puts first what matters most."""
    rows = fetch_selected(database, "browse/lacks", _LackRow, selection)
    gaps: dict[str, list[Gap]] = {}
    for name, lack in advice().lacks.items():
        if found := [row for row in rows if row.lack == name]:
            services = sorted({service for row in found for service in row.services})
            gap = Gap(name, lack, sum(row.sessions for row in found), services, found[0].disabled_checks)
            gaps.setdefault(lack.switch, []).append(gap)
    return [
        Fix(closed, _remedies([row for row in rows if any(row.lack == gap.name for gap in closed)]))
        for closed in gaps.values()
    ]


def checks(database: Database, selection: Selection) -> list[CheckRow]:
    return fetch_selected(database, "browse/checks", CheckRow, selection)


def _remedies(rows: list[_LackRow]) -> list[Remedy]:
    sources: dict[Switch, list[str]] = {}
    for row in rows:
        source, switch = switch_for(row.lack, row.instrumentation)
        sources.setdefault(switch, []).append(source)
    return [Remedy(switch, list(dict.fromkeys(names))) for switch, names in sources.items()]
