"""The manual names every command, option, view, column and limit, and none that is gone."""

import re

import click
import pytest

from support.manual import first_column, sections, text
from support.stores import column
from tracemelon.cli.main import tracemelon
from tracemelon.ingest import limits
from tracemelon.ingest.limits import GIB, MIB
from tracemelon.queries.catalog import FAMILIES, load_rules
from tracemelon.queries.report.gate import parse_conditions
from tracemelon.queries.verdicts import VERDICTS

COMMANDS, _, VIEWS = text("docs/commands.md").partition("\n## Views\n")
SECTIONS = sections("docs/commands.md")


def commands_in(group, prefix=""):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands_in(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def headings(part):
    return set(re.findall(r"^### `(.+)`$", part, re.MULTILINE))


def test_every_command_has_a_section():
    assert headings(COMMANDS) == dict(commands_in(tracemelon)).keys()


@pytest.mark.parametrize(("name", "command"), list(commands_in(tracemelon)))
def test_a_commands_options_choices_and_variables(name, command):
    options = [option for option in command.params if isinstance(option, click.Option)]
    assert first_column(SECTIONS[name]) == {flag for option in options for flag in option.opts} - {"--db"}
    for option in options:
        assert all(f"`{choice}`" in SECTIONS[name] for choice in getattr(option.type, "choices", ()))
        assert not option.envvar or f"`${option.envvar}`" in COMMANDS


def test_every_view_and_column(demo_store):
    own_tables = re.findall(r"`(\w+)`", SECTIONS["Views"].partition("```")[0])
    views = {name for name in column(demo_store, "SHOW TABLES") if not name.startswith("_")}
    assert headings(VIEWS) | set(own_tables) == views
    for view in headings(VIEWS):
        assert first_column(SECTIONS[view]) == set(demo_store.query(f"FROM {view} LIMIT 0").column_names), view


def test_the_tables_of_rules_hold_exactly_the_rules():
    assert first_column(text("docs/verdicts.md").partition("\n## Rules\n")[2]) == {rule.name for rule in load_rules()}


def test_the_gates_conditions():
    names = re.findall(r"`(\w+)`", text("docs/report.md").partition("| Condition |")[2].partition("\n\n")[0])
    assert {condition.name for condition in parse_conditions(names)} >= {*VERDICTS, *FAMILIES} - {"healthy"}


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.endswith("_BYTES") or name.startswith("MAX_")])
def test_every_limit_is_stated(name):
    value = getattr(limits, name)
    stated = (
        f"{value:,}" if value < MIB or value % MIB else f"{value // GIB} GiB" if value >= GIB else f"{value // MIB} MiB"
    )
    assert re.search(rf" {stated}\b(?!,\d)", sections("docs/formats.md")["Limits"] + sections("docs/team.md")["Limits"])
