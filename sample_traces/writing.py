"""Puts generated traces into files."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pyarrow

from tracemelon.sample_traces import experiment, incidents
from tracemelon.sample_traces.traffic import schedule

GENERATORS: dict[str, Callable[[], Iterator[bytes]]] = {
    "experiment.jsonl.zst": experiment.lines,
    "incident-en.jsonl": partial(incidents.lines, "en"),
    "incident-ko.jsonl": partial(incidents.lines, "ko"),
    "traffic.jsonl.zst": schedule.demo_lines,
}


def write_dumps(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in GENERATORS.items():
        content = b"".join(lines())
        if name.endswith(".zst"):
            content = pyarrow.Codec("zstd", compression_level=15).compress(content, asbytes=True)
        (folder / name).write_bytes(content)


def write_traffic(file: Path, spans: int, seed: int) -> None:
    with file.open("wb") as out:
        out.writelines(schedule.bulk_lines(spans, seed))
