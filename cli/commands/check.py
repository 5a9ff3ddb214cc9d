import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from tracemelon.cli.command import Command
from tracemelon.cli.terminal import say
from tracemelon.dashboard.ui.formats import counted
from tracemelon.queries.errors import UserError

if TYPE_CHECKING:
    from tracemelon.queries.report.gate import Gate

_FAILED, _COULD_NOT_JUDGE = 1, 2


@click.command(cls=Command, error_exit_code=_COULD_NOT_JUDGE)
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option(
    "--fail-on",
    multiple=True,
    metavar="NAME[=TOLERATED],...",
    help="Verdicts, rules or families of rules, each perhaps with a tolerated share (5%) or count (3) of sessions.  "
    "[default: silent_failure,erroring,approvals]",
)
@click.option(
    "--policy", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="A policy file to judge by."
)
@click.option("--junit", type=click.Path(dir_okay=False, path_type=Path), help="Also write JUnit XML to this file.")
@click.option("--db", metavar="FILE", expose_value=False, help="Ignored: this command never opens your store.")
def check(paths: tuple[Path, ...], fail_on: tuple[str, ...], policy: Path | None, junit: Path | None) -> None:
    """Judge trace files on a throwaway store, as a gate for CI.

    Exits 0 if the gate passes, 1 if it fails, and 2 if any input is unreadable or there is no session to judge.

    \b
    Example:
      tracemelon check traces/ --fail-on silent_failure,erroring=5%,approvals --junit gate.xml
    """
    from tracemelon.cli.gate_output import gate_lines, junit_xml

    try:
        gate, errors = _judge(paths, fail_on, policy)
    except UserError as error:
        gate, errors = None, [str(error)]
        say(f"Error: {error}")
    if gate:
        click.echo("\n".join(gate_lines(gate)))
    if junit:
        junit.parent.mkdir(parents=True, exist_ok=True)
        junit.write_bytes(junit_xml(gate, errors))
    if gate is None:
        sys.exit(_COULD_NOT_JUDGE)
    if errors:
        raise UserError("Some of the input could not be read, so the gate cannot pass.")
    click.echo(f"The gate {'passed' if gate.passed else 'failed'} on {counted(len(gate.sessions), 'session')}.")
    sys.exit(0 if gate.passed else _FAILED)


def _judge(paths: tuple[Path, ...], fail_on: tuple[str, ...], policy: Path | None) -> tuple["Gate | None", list[str]]:
    """The gate, unless there is no session, and what was wrong with the input."""
    from tracemelon.cli.loading import load_paths, use_policy
    from tracemelon.ingest.store.local import LocalStore
    from tracemelon.queries.report.gate import parse_conditions, run_gate

    conditions = parse_conditions(fail_on)
    with TemporaryDirectory(prefix="tracemelon-") as folder, closing(LocalStore(Path(folder, "check.duckdb"))) as store:
        use_policy(store, policy)
        errors = list(map(str, load_paths(store, paths).problems))
        gate = run_gate(store, conditions)
    if gate.sessions:
        return gate, errors
    nothing = "There is no session to judge: no trace holds a model call, a tool call or a conversation id."
    say(f"Error: {nothing}")
    return None, [*errors, nothing]
