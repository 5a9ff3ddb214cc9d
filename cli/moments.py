"""Dates and times on the command line."""

import re
from datetime import UTC, datetime, timedelta

import click


class Moment(click.ParamType):
    """Converts to UTC without a zone, as the store keeps times."""

    name = "date"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> datetime:
        try:
            if days := re.fullmatch(r"(\d+)d", value):
                moment = datetime.now(UTC) - timedelta(days=int(days[1]))
            else:
                moment = datetime.fromisoformat(value)
            return (moment.astimezone(UTC) if moment.tzinfo else moment).replace(tzinfo=None)
        except (ValueError, OverflowError):
            self.fail(f"{value!r} is not like 2026-09-01, 2026-09-01T09:00+09:00 or 90d (days ago).", param, ctx)
