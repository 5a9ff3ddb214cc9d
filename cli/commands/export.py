import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tracemelon.cli.moments import moment
from tracemelon.cli.options import store_option
from tracemelon.cli.output import output_to
from tracemelon.cli.terminal import say
from tracemelon.dashboard.ui.formats import counted
from tracemelon.ingest.store.paths import require_store
from tracemelon.queries.errors import UserError
from tracemelon.queries.verdicts import VERDICTS

if TYPE_CHECKING:
    from tracemelon.ingest.exporting import ExportFormat


@click.command()
@click.argument("ids", nargs=-1, metavar="[SESSION_OR_TRACE_ID]...")
@click.option("--since", type=moment, help="Sessions that began then or later: a date, a time or days ago (7d).")
@click.option("--until", type=moment, help="Sessions that began before then.")
@click.option("--service", multiple=True, help="Sessions of this service. Can be repeated, as can the next three.")
@click.option("--agent", multiple=True, help="Sessions of this agent.")
@click.option("--tool", multiple=True, help="Sessions that called this tool.")
@click.option("--verdict", multiple=True, type=click.Choice(VERDICTS), help="Sessions with this verdict.")
@click.option("--rule", help="Sessions that this rule fired on.")
@click.option("--review", type=click.Choice(["confirmed", "false_alarm", "fixed", "none"]), help="Sessions so marked.")
@click.option(
    "--format",
    "export_format",
    type=click.Choice(["otlp", "parquet"]),
    help="otlp is OTLP JSON, one request per line.  [default: parquet for a .parquet file, else otlp]",
)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="[default: standard output]")
@store_option
def export(
    ids: tuple[str, ...], export_format: "ExportFormat | None", output: Path | None, store_path: Path, **filters: Any
) -> None:
    """Write the spans of whole sessions, in a form that loads back. With no filter, every trace.

    \b
    Example:
      tracemelon export --verdict silent_failure --since 7d -o failures.jsonl
    """
    from tracemelon.ingest.exporting import export_selection
    from tracemelon.ingest.store.opening import open_store
    from tracemelon.queries.selection import Selection

    if (output is None or str(output) == "-") and sys.stdout.isatty():
        raise click.UsageError("Name a file with -o FILE, or pipe the spans to another command.")
    export_format = export_format or ("parquet" if output and output.suffix.lower() == ".parquet" else "otlp")
    require_store(store_path)
    with output_to(output, store_path) as out, open_store(store_path, read_only=True) as store:
        spans = export_selection(store, Selection(**filters), export_format, out, ids)
        if not spans:
            raise UserError("No session matches, so there is nothing to export.")
    say(f"Exported {counted(spans, 'span')}{f' to {output}' if output else ''}.")
