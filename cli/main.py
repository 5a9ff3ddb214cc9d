"""The `tracemelon` command."""

import sys

import click

from tracemelon.cli.commands.demo import demo
from tracemelon.cli.commands.ingest import ingest
from tracemelon.cli.commands.policy import policy
from tracemelon.cli.commands.serve import serve
from tracemelon.cli.commands.sql import sql
from tracemelon.cli.terminal import say
from tracemelon.queries.errors import UserError


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="tracemelon")
def tracemelon() -> None:
    """Finds the LLM-agent sessions that failed while every span stayed green.

    Start with: tracemelon demo
    """


for command in (
    demo,
    ingest,
    policy,
    serve,
    sql,
):
    tracemelon.add_command(command)


def main() -> None:
    try:
        tracemelon()
    except UserError as error:
        say(f"Error: {error}")
        sys.exit(1)
