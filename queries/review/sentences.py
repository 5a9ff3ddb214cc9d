"""Sentences that keep our own words apart from trace text, so that every medium can quote the latter its own way."""

from datetime import datetime

from msgspec import Struct

from tracemelon.queries.review.model import Number, Place
from tracemelon.queries.selection import Selection


class Name(Struct, frozen=True):
    """An id, a name or a piece of data from a trace."""

    text: str
    place: Place | None = None


class Quote(Struct, frozen=True):
    """What somebody said. `numbers` are those of an answer."""

    text: str
    numbers: tuple[Number, ...] = ()


class Judged(Struct, frozen=True):
    """A sentence that judging stored. It may quote trace text anywhere."""

    text: str


class Pointer(Struct, frozen=True):
    """Our own words for a place in the session."""

    text: str
    place: Place


class Count(Struct, frozen=True):
    amount: int
    noun: str
    sessions: Selection | None = None  # those that it counts


Part = str | datetime | Name | Quote | Judged | Pointer | Count


class Statement(Struct, frozen=True):
    label: str
    parts: list[Part]


def excerpt(text: str, most: int = 200, around: int = 0) -> str:
    """On one line, and cut to a window that holds the offset `around`."""
    start = max(0, min(around - most // 3, len(text) - most))
    window = " ".join(text[start : start + most].split())
    return f"{'…' if start else ''}{window}{'…' if start + most < len(text) else ''}"
