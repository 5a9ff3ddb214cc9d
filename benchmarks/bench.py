"""What the benchmarks share: their inputs, a scratch folder, and the way that results are printed."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path
from statistics import median

import click
from processes import TRACEMELON, Use, measure

from tracemelon.sample_traces.writing import write_traffic

SMALL_SPANS, LARGE_SPANS = 100_000, 1_000_000


@dataclass
class Bench:
    folder: Path
    given_dumps: dict[int, Path | None]
    peers: Path | None
    repeats: int
    _stores: "count[int]" = field(default_factory=count)

    def dump(self, spans: int) -> Path:
        path = self.given_dumps.get(spans) or self.folder / f"{spans}.jsonl"
        if not path.exists():
            write_traffic(path, spans, seed=spans)
        return path

    def new_store(self) -> Path:
        return self.folder / f"{next(self._stores)}.duckdb"

    def ingest(self, dump: Path, store: Path) -> Use:
        return measure(*TRACEMELON, "ingest", dump, "--db", store)

    def seconds_to_ingest(self, dump: Path) -> float:
        """The median, into new stores."""
        times = []
        for _ in range(self.repeats):
            times.append(self.ingest(dump, store := self.new_store()).seconds)
            store.unlink()
        return median(times)

    @cached_property
    def plain_seconds(self) -> float:
        return self.seconds_to_ingest(self.dump(SMALL_SPANS))

    @cached_property
    def large(self) -> tuple[Path, Use]:
        """A store of a million spans, and what loading it took."""
        store = self.new_store()
        return store, self.ingest(self.dump(LARGE_SPANS), store)


def say(what: str, figure: str, detail: str = "") -> None:
    click.echo(f"{what:<58}{figure:>10}   {detail}".rstrip())


def say_ratio(what: str, seconds: float, against: float) -> None:
    say(what, f"{seconds / against:.2f}x", f"{seconds:.2f} s / {against:.2f} s")
