"""Messages for people. They go to standard error, and trace text in them stays text."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import click

from tracemelon.dashboard.ui.formats import counted
from tracemelon.queries.printable import printable
from tracemelon.queries.verdicts import VERDICT_LABELS


def say(message: str) -> None:
    click.echo(printable(message), err=True)


def say_verdicts(verdicts: Mapping[str, int]) -> None:
    say(f"Judged {counted(sum(verdicts.values()), 'session')}{':' if verdicts else '.'}")
    for verdict, label in VERDICT_LABELS.items():
        if verdict in verdicts:
            say(f"{verdicts[verdict]:>9,}  {label}")


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    if not sys.stderr.isatty():
        yield lambda step, share: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TimeElapsedColumn

    columns = (
        SpinnerColumn(finished_text="…"),
        "{task.description}",
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Reading", total=1.0001)  # never quite finished, so that the clock runs on while judging
        yield lambda step, share: bar.update(task, description=step, completed=share)
