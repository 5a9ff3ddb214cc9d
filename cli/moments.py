"""Dates and times on the command line."""

import re
from datetime import UTC, datetime, timedelta

import click


def moment(value: str) -> datetime:
    """An option's type. Gives UTC without a zone, as the store keeps times."""
    try:
        if days := re.fullmatch(r"(\d+)d", value):
            time = datetime.now(UTC) - timedelta(days=int(days[1]))
        else:
            time = datetime.fromisoformat(value)
        return (time.astimezone(UTC) if time.tzinfo else time).replace(tzinfo=None)
    except (ValueError, OverflowError):
        raise click.BadParameter(f"{value!r} is not like 2026-09-01, 2026-09-01T09:00+09:00 or 90d.") from None
