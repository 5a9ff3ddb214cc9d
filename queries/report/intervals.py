"""Shares with their 95% intervals, so that chance is not reported as change."""

from math import hypot, sqrt
from typing import Literal

import msgspec

_Z = 1.959964

Movement = Literal["up", "down", "within_chance"]


class Share(msgspec.Struct, frozen=True):
    count: int
    total: int
    value: float
    low: float
    high: float


class Change(msgspec.Struct, frozen=True):
    before: Share
    after: Share
    low: float  # the interval of the difference
    high: float
    movement: Movement


def share(count: int, total: int) -> Share:
    """With Wilson's score interval, which holds for small counts and for zero."""
    centre = (count + _Z**2 / 2) / (total + _Z**2)
    margin = _Z * sqrt(count * (total - count) / total + _Z**2 / 4) / (total + _Z**2)
    return Share(count, total, count / total, max(0.0, centre - margin), min(1.0, centre + margin))


def change(before: Share, after: Share) -> Change:
    """Newcombe's interval for a difference. A change is real when it leaves out zero."""
    difference = after.value - before.value
    low = difference - hypot(after.value - after.low, before.high - before.value)
    high = difference + hypot(after.high - after.value, before.value - before.low)
    return Change(before, after, low, high, "up" if low > 0 else "down" if high < 0 else "within_chance")
