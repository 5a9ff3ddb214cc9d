"""Starts commands and servers, and measures them from outside."""

import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import click
import psutil

TRACEMELON = (sys.executable, "-m", "tracemelon.cli")
_MEMORY_INTERVAL_SECONDS = 0.25  # looking takes time from what is measured


@dataclass
class Use:
    seconds: float
    peak_bytes: int  # of the process and its workers together


@dataclass
class Server:
    store: Path
    url: str
    process: psutil.Process


def measure(*command: str | Path, exit_codes: tuple[int, ...] = (0,)) -> Use:
    began, peak = time.perf_counter(), 0
    with TemporaryFile() as said, psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=said) as process:
        while process.poll() is None:
            peak = max(peak, memory_with_workers(process))
            with suppress(psutil.TimeoutExpired):
                process.wait(_MEMORY_INTERVAL_SECONDS)
        seconds = time.perf_counter() - began
        if process.returncode not in exit_codes:
            said.seek(0)
            raise click.ClickException(f"{command} failed: {said.read().decode()}")
    return Use(seconds, peak)


def memory_with_workers(process: psutil.Process) -> int:
    total = 0
    with suppress(psutil.NoSuchProcess):
        for member in (process, *process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += member.memory_info().rss
    return total


def tracemelon(*arguments: str | Path) -> str:
    done = subprocess.run([*TRACEMELON, *arguments], capture_output=True, encoding="utf-8")
    if done.returncode:
        raise click.ClickException(f"{arguments[0]} failed: {done.stderr}")
    return done.stdout


def wait_for(condition: Callable[[], object], interval: float = 0.05, most_seconds: float = 900) -> None:
    deadline = time.monotonic() + most_seconds
    while not condition():
        if time.monotonic() > deadline:
            raise click.ClickException(f"Gave up waiting after {most_seconds:.0f} s.")
        time.sleep(interval)


@contextmanager
def serving(store: Path, *options: str | Path) -> Iterator[Server]:
    """On a free loopback port. Ends with kill -9: what was acknowledged has to outlast it."""
    command = [*TRACEMELON, "serve", "--port", "0", "--no-browser", "--token", "", "--db", store, *options]
    log = store.with_suffix(".log")

    def urls() -> list[str]:
        if server.poll() is not None:
            raise click.ClickException("The server did not start.")
        return re.findall(r"Dashboard: (\S+)\n", log.read_text(encoding="utf-8"))

    with log.open("wb") as out, subprocess.Popen(command, stderr=out) as server:
        try:
            wait_for(urls)
            yield Server(store, urls()[0], psutil.Process(server.pid))
        finally:
            server.kill()
            click.echo(log.read_text(encoding="utf-8").rpartition("Ctrl-C to stop.\n")[2], err=True, nl=False)
