import sys
from pathlib import Path

import click

from tracemelon.cli.options import store_option
from tracemelon.cli.terminal import say
from tracemelon.queries.errors import UserError

_FORMATS = ("html", "md", "json")


def _web_address(context: click.Context, option: click.Parameter, url: str) -> str:
    if not url.lower().startswith(("http://", "https://")) or {"?", "#"} & set(url):
        raise click.BadParameter("give the dashboard's address, such as https://traces.example.com")
    return url


@click.command()
@click.option("--week", metavar="2026-W39", help="An ISO week.  [default: the last complete week with data]")
@click.option(
    "--format", "output_format", type=click.Choice(_FORMATS), help="[default: by the file's ending; md without a file]"
)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@click.option("--service", help="Only this service's sessions.")
@click.option("--agent", help="Only this agent's sessions.")
@click.option(
    "--base-url",
    envvar="TRACEMELON_URL",
    default="http://localhost:4318",
    callback=_web_address,
    help="Where readers reach the dashboard, for the links.  [default: $TRACEMELON_URL, else http://localhost:4318]",
)
@store_option
def report(
    week: str | None,
    output_format: str | None,
    output: Path | None,
    service: str | None,
    agent: str | None,
    base_url: str,
    store_path: Path,
) -> None:
    """Write the weekly reliability report: Markdown on standard output, or HTML to a file.

    \b
    Example:
      tracemelon report --week 2026-W39 -o report.html
    """
    from tracemelon.dashboard.report.formats import FORMATS
    from tracemelon.ingest.store.interface import stored_policy
    from tracemelon.ingest.store.opening import open_store
    from tracemelon.queries.report.building import build_report
    from tracemelon.queries.report.weeks import Week

    chosen_week = None if week is None else Week.parse(week)
    if not store_path.exists():
        raise UserError(f"There is no store at {store_path}. Load traces with: tracemelon ingest PATH")
    if output and output.exists() and output.samefile(store_path):
        raise UserError(f"{output} is the store itself.")
    with open_store(store_path, read_only=True) as store:
        policy, _ = stored_policy(store)
        built = build_report(store, policy.report.time_zone, chosen_week, service, agent)
    content = FORMATS[output_format or _format_for(output)].render(built, base_url).encode()
    if output is None or str(output) == "-":
        sys.stdout.buffer.write(content)
    else:
        output.write_bytes(content)
        say(f"Wrote the report for {built.week} to {output}.")
    if not built.sessions:
        say(f"No session{' that matches the filters' if service or agent else ''} began in {built.week}.")


def _format_for(output: Path | None) -> str:
    if output is None or str(output) == "-":
        return "md"
    ending = output.suffix.lower().removeprefix(".").replace("markdown", "md")
    return ending if ending in _FORMATS else "html"
