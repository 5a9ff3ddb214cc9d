"""What the readers say about input that they cannot use."""

import reprlib
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

import msgspec

from tracemelon.ingest.limits import MAX_FAILURES
from tracemelon.queries.span import Span

ACCEPTED = (
    "accepted are OTLP traces and logs (JSON or protobuf), Parquet or JSON rows of spans, console exporter output "
    "and Jaeger or Tempo downloads, plain or in gzip, zstd or zip"
)

_EXCERPT = reprlib.Repr()
_EXCERPT.maxstring, _EXCERPT.maxlevel = 60, 1


class Problem(msgspec.Struct, frozen=True):
    """Something that was left out: where it is, and why."""

    source: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}, line {self.line}"
        return f"{place}: {self.cause}"


class Unreadable(Exception):
    """A span, record or file cannot be used. Raised or yielded; whoever knows the file turns it into a Problem."""

    def __init__(self, cause: str, offset: int | None = None) -> None:
        super().__init__(cause)
        self.offset = offset  # in text, the byte whose line the Problem names

    def within(self, place: str) -> "Unreadable":
        """The same cause, in a frame or row of a file that has no lines."""
        return type(self)(f"{place}: {self}")


Outcome = Span | Unreadable  # what a reader makes of one record


class UnknownShape(Unreadable):
    """Something that is not telemetry in any accepted form."""


class Metrics(Unreadable):
    """Metrics share files with traces, and are passed over without a word."""


class GaveUp(Unreadable):
    """The rest of a part was not read, which is said however many problems came before."""


def while_hopeful(outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """Stops where the input is nearly all bad, since each failure costs time and memory."""
    balance = 0
    for outcome in outcomes:
        yield outcome
        balance += -1 if isinstance(outcome, (Span, Metrics)) else 1
        if balance > MAX_FAILURES and isinstance(outcome, Unreadable):
            cause = f"gave up on this part of the input after more than {MAX_FAILURES:,} unusable records"
            yield GaveUp(cause, outcome.offset)
            return


def unknown_shape(found: str) -> UnknownShape:
    return UnknownShape(f"found {found}; {ACCEPTED}")


def quoted(value: object) -> str:
    """A short, printable excerpt of untrusted input."""
    return _EXCERPT.repr(value)


def listed(names: Collection[str]) -> str:
    return ", ".join(map(quoted, islice(names, 8))) + (" and more" if len(names) > 8 else "")
