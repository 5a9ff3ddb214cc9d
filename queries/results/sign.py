"""What one part of a result says about the call."""

import msgspec

from tracemelon.queries.results.reading import Cause, State


class Sign(msgspec.Struct, frozen=True, gc=False):
    state: State
    evidence: str
    message: str = ""  # the failure in words, where the evidence holds more than that
    code: str | None = None
    cause: Cause | None = None  # where the form of the result settles it, whatever its words
