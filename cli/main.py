"""The `tracemelon` command."""

import os

import click

from tracemelon.cli.command import Group
from tracemelon.cli.commands.backup import backup
from tracemelon.cli.commands.check import check
from tracemelon.cli.commands.demo import demo
from tracemelon.cli.commands.explain import explain
from tracemelon.cli.commands.export import export
from tracemelon.cli.commands.ingest import ingest
from tracemelon.cli.commands.policy import policy
from tracemelon.cli.commands.prune import prune
from tracemelon.cli.commands.report import report
from tracemelon.cli.commands.serve import serve
from tracemelon.cli.commands.sql import sql


@click.group(cls=Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="tracemelon")
def tracemelon() -> None:
    """Finds the LLM-agent sessions that failed while every span stayed green.

    Start with: tracemelon demo
    """


for command in (
    backup,
    check,
    demo,
    explain,
    export,
    ingest,
    policy,
    serve,
    prune,
    report,
    sql,
):
    tracemelon.add_command(command)


def main() -> None:
    # pyarrow imports NumPy, whose idle threads would spin for 0.1 s here and in every worker.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    tracemelon()
