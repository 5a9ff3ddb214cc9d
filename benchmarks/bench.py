"""What the benchmarks share: their inputs, a scratch folder, and the way that results are printed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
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

    def ingest_anew(self, dump: Path) -> Use:
        use = self.ingest(dump, store := self.new_store())
        store.unlink()
        return use

    def in_turns(self, *jobs: Callable[[], Use]) -> list[float]:
        """The median seconds of each. They take turns, so that a busy spell of the machine slows them alike."""
        rounds = [[job().seconds for job in jobs] for _ in range(self.repeats)]
        return [median(times) for times in zip(*rounds, strict=True)]

    def ingest_in_turns(self, *dumps: Path) -> list[float]:
        return self.in_turns(*(partial(self.ingest_anew, dump) for dump in dumps))

    @cached_property
    def large(self) -> tuple[Path, Use]:
        """A store of a million spans, and what loading it took."""
        store = self.new_store()
        return store, self.ingest(self.dump(LARGE_SPANS), store)


def say(what: str, figure: str, detail: str = "") -> None:
    click.echo(f"{what:<58}{figure:>10}   {detail}".rstrip())


def say_ratio(what: str, seconds: float, against: float) -> None:
    say(what, f"{seconds / against:.2f}x", f"{seconds:.2f} s / {against:.2f} s")
