"""What the readers say about input that they cannot use."""

import msgspec

ACCEPTED = (
    "accepted are OTLP traces and logs (JSON or protobuf), Parquet or JSON rows of spans, console exporter output "
    "and Jaeger or Tempo downloads, plain or in gzip, zstd or zip"
)


class Problem(msgspec.Struct, frozen=True):
    """Something that was left out: where it is, and why."""

    source: str
    line: int | None
    cause: str

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}, line {self.line}"
        return f"{place}: {self.cause}"


class Unreadable(Exception):
    """A span, record or file cannot be used. Whoever knows where it lies turns this into a Problem."""


def quoted(value: object) -> str:
    """A short, printable excerpt of untrusted input."""
    shown = repr(value[:60] if isinstance(value, str | bytes) else value)
    return shown if len(shown) <= 60 else f"{shown[:59]}…"
