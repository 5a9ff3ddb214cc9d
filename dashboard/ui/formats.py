"""Numbers, times and names as people read them. An unknown value is a dash, never a zero."""

from datetime import datetime, timedelta

UNKNOWN = "–"


def number(value: float | None) -> str:
    return UNKNOWN if value is None else f"{value:,.0f}"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def percent(part: float | None, whole: float | None = 1) -> str:
    """Never rounds some to none, or most to all."""
    if part is None or not whole:
        return UNKNOWN
    share = part / whole
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return UNKNOWN
    if seconds < 1:
        return f"{seconds * 1000:,.0f} ms"
    if seconds < 120:
        return f"{seconds:.1f} s" if seconds < 60 else f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:,.1f} h"


def dollars(amount: float | None) -> str:
    if amount is None:
        return UNKNOWN
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def day(time: datetime | None) -> str:
    return UNKNOWN if time is None else f"{time.day} {time:%b %Y}"


def moment(time: datetime | None) -> str:
    """In UTC, as the store keeps it."""
    return UNKNOWN if time is None else f"{day(time)}, {time:%H:%M}"


def period(since: datetime, until: datetime) -> str:
    """`until` is exclusive, so a period that ends at midnight names the day before."""
    first = moment(since) if since.hour or since.minute else day(since)
    last = moment(until) if until.hour or until.minute else day(until - timedelta(days=1))
    if first == last:
        return first
    return f"{first.replace(f' {since.year}', '') if f' {since.year}' in last else first} – {last}"


def words(name: str) -> str:
    """One of our own identifiers as a label: `body_error` reads "Body error"."""
    return name.replace("_", " ").capitalize().replace("Http", "HTTP")


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"
