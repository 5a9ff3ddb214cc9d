"""Measures tracemelon beside its peers in one run, and prints ratios. With no NAMES, it runs every benchmark."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click
import loading
import receiving
import viewing
from bench import LARGE_SPANS, SMALL_SPANS, Bench

BENCHMARKS = {
    "ingest": loading.against_tracelint,
    "million": loading.a_million_spans,
    "receiver": receiving.receiver,
    "formats": loading.formats,
    "upload": viewing.upload,
    "dialects": loading.dialects,
    "shapes": loading.shapes,
    "pages": viewing.pages,
}
_EXISTING = click.Path(exists=True, resolve_path=True, path_type=Path)


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
@click.option("--peers", type=_EXISTING, help="A virtual environment that holds tracelint and MLflow.")
@click.option("--small", type=_EXISTING, help="OTLP JSON lines of 100,000 spans, in place of generated ones.")
@click.option("--large", type=_EXISTING, help="The same, of a million spans.")
@click.option("--repeats", type=click.IntRange(1), default=3, show_default=True, help="Times are medians of this many.")
def main(names: tuple[str, ...], peers: Path | None, small: Path | None, large: Path | None, repeats: int) -> None:
    with TemporaryDirectory(prefix="tracemelon-benchmarks-") as folder:
        bench = Bench(Path(folder), {SMALL_SPANS: small, LARGE_SPANS: large}, peers, repeats)
        for name in names or BENCHMARKS:
            BENCHMARKS[name](bench)


if __name__ == "__main__":
    main()
