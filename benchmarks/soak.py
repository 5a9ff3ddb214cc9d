"""Keeps senders, imports and viewers busy on one server, kills it, and looks for every span that it acknowledged."""

import csv
import gzip
import json
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click
import requests
from processes import Server, memory_with_workers, serving, tracemelon
from tabs import open_tab

from tracemelon.dashboard.ui.screens import SCREENS
from tracemelon.ingest.store.paths import size_on_disk
from tracemelon.sample_traces import POLICY
from tracemelon.sample_traces.traffic.schedule import bulk_lines

SENDERS, VIEWERS, MEMORY_SAMPLES = 3, 2, 20
SPANS_PER_IMPORT, SECONDS_BETWEEN_IMPORTS, SECONDS_BETWEEN_PAGES = 2000, 15, 2
GZIPPED_JSON = {"Content-Type": "application/json", "Content-Encoding": "gzip"}

ResourceSpans = dict[str, Any]


@dataclass
class Soak:
    server: Server
    stop: threading.Event = field(default_factory=threading.Event)
    acknowledged: list[tuple[str, str]] = field(default_factory=list)
    events: list[str] = field(default_factory=list)

    def acknowledge(self, batch: list[ResourceSpans], event: str) -> None:
        self.acknowledged.extend([(span["traceId"], span["spanId"]) for each in batch for span in spans_of(each)])
        self.events.append(event)


def sessions(seed: int) -> Iterator[ResourceSpans]:
    return (json.loads(line)["resourceSpans"][0] for line in bulk_lines(sys.maxsize, seed))


def spans_of(session: ResourceSpans) -> list[dict[str, Any]]:
    return list(session["scopeSpans"][0]["spans"])


def take(source: Iterator[ResourceSpans], spans: int) -> list[ResourceSpans]:
    batch = []
    while spans > 0:
        batch.append(next(source))
        spans -= len(spans_of(batch[-1]))
    return batch


def in_halves(source: Iterator[ResourceSpans], sessions_apart: int) -> Iterator[ResourceSpans]:
    """Half of each session comes late, so that stored sessions are judged again."""
    late: list[ResourceSpans] = []
    for session in source:
        spans, scope = spans_of(session), session["scopeSpans"][0]
        middle = len(spans) // 2
        yield session | {"scopeSpans": [scope | {"spans": spans[:middle]}]}
        late.append(session | {"scopeSpans": [scope | {"spans": spans[middle:]}]})
        if len(late) > sessions_apart:
            yield late.pop(0)


def send(soak: Soak, seed: int, spans_per_second: int) -> None:
    source, due = in_halves(sessions(seed), sessions_apart=spans_per_second), time.monotonic()
    with requests.Session() as http:
        http.trust_env = False  # no proxy
        while not soak.stop.wait(max(0, due - time.monotonic())):
            due += 1
            batch = take(source, spans_per_second)
            body = gzip.compress(json.dumps({"resourceSpans": batch}).encode(), compresslevel=1)
            reply = http.post(f"{soak.server.url}/v1/traces", body, headers=GZIPPED_JSON, timeout=120)
            if reply.status_code in (429, 503):
                soak.events.append("requests told to retry")
            elif (reply.status_code, reply.text) == (200, "{}"):
                soak.acknowledge(batch, "requests acknowledged")
            else:
                raise click.ClickException(f"The receiver answered {reply.status_code}: {reply.text}")


def import_files(soak: Soak, seed: int) -> None:
    source, dump = sessions(seed), soak.server.store.with_name("dump.json")
    while not soak.stop.is_set():
        batch = take(source, SPANS_PER_IMPORT)
        dump.write_text(json.dumps({"resourceSpans": batch}), encoding="utf-8")
        tracemelon("ingest", dump, "--db", soak.server.store)
        soak.acknowledge(batch, "imports")
        soak.stop.wait(SECONDS_BETWEEN_IMPORTS)


def view(soak: Soak) -> None:
    """A new tab for each round of the pages."""
    while not soak.stop.is_set():
        with open_tab(soak.server.url) as show:
            for screen in takewhile(lambda _: not soak.stop.wait(SECONDS_BETWEEN_PAGES), SCREENS):
                show(screen.path)
                soak.events.append("pages shown")


def watch_memory(soak: Soak, seconds: float) -> None:
    click.echo(f"{'Seconds':>8}{'Spans':>12}{'Server MB':>12}{'+ workers':>12}{'Store MB':>12}")
    began = time.monotonic()
    while not soak.stop.wait(seconds / MEMORY_SAMPLES):
        own = soak.server.process.memory_info().rss
        sizes = (own, memory_with_workers(soak.server.process), size_on_disk(soak.server.store))
        megabytes = "".join(f"{size / 1e6:12,.0f}" for size in sizes)
        click.echo(f"{time.monotonic() - began:8.0f}{len(soak.acknowledged):12,}{megabytes}")


def keep_busy(soak: Soak, jobs: list[Callable[[Soak], None]], seconds: float) -> None:
    with ThreadPoolExecutor(len(jobs)) as threads:
        running = [threads.submit(job, soak) for job in jobs]
        try:
            wait(running, seconds, FIRST_EXCEPTION)
        finally:
            soak.stop.set()
    for job in running:
        job.result()


def check_store(soak: Soak) -> None:
    query = "SELECT trace_id, span_id FROM spans"
    rows = tracemelon("sql", query, "--format", "csv", "--db", soak.server.store).splitlines()
    stored, acknowledged = Counter(map(tuple, csv.reader(rows[1:]))), Counter(soak.acknowledged)
    missing, extra = (acknowledged - stored).total(), (stored - acknowledged).total()
    click.echo(f"{acknowledged.total():,} spans acknowledged, {missing:,} missing, {extra:,} doubled or unasked for.")
    if missing or extra or not acknowledged:
        raise click.ClickException("The store does not hold exactly what was acknowledged.")


@click.command(help=__doc__)
@click.option("--minutes", type=click.FloatRange(0, min_open=True), default=10, show_default=True)
@click.option("--rate", type=click.IntRange(SENDERS), default=600, show_default=True, help="Spans sent a second.")
def main(minutes: float, rate: int) -> None:
    jobs: list[Callable[[Soak], None]] = [
        *(partial(send, seed=seed, spans_per_second=rate // SENDERS) for seed in range(SENDERS)),
        partial(import_files, seed=SENDERS),
        *[view] * VIEWERS,
        partial(watch_memory, seconds=minutes * 60),
    ]
    with TemporaryDirectory(prefix="tracemelon-soak-") as folder:
        with serving(Path(folder, "soak.duckdb"), "--policy", POLICY) as server:
            keep_busy(soak := Soak(server), jobs, minutes * 60)
        click.echo(", ".join(f"{count:,} {event}" for event, count in Counter(soak.events).most_common()) + ".")
        check_store(soak)


if __name__ == "__main__":
    main()
