"""Writes the sample dumps, or traffic of any size for benchmarks."""

from pathlib import Path

import click

from tracemelon.sample_traces import DUMPS
from tracemelon.sample_traces.writing import write_dumps, write_traffic


@click.command()
@click.argument("path", type=click.Path(path_type=Path), required=False)
@click.option("--spans", type=click.IntRange(min=1), help="Write about this many spans to the file PATH instead.")
@click.option("--seed", type=int, help="With --spans: traffic of different seeds shares no ids.  [default: 1]")
def main(path: Path | None, spans: int | None, seed: int | None) -> None:
    """Write the sample dumps into the folder PATH (default: the package's own)."""
    if spans is None and seed is not None:
        raise click.UsageError("--seed needs --spans.")
    try:
        if spans is None:
            write_dumps(path or DUMPS)
        elif path is None:
            raise click.UsageError("--spans needs a file to write to.")
        else:
            write_traffic(path, spans, 1 if seed is None else seed)
    except OSError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
