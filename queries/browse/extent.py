"""What the store holds, whatever is selected."""

from datetime import datetime

import msgspec

from tracemelon.queries.database import Database, fetch, sql_file


class Extent(msgspec.Struct, frozen=True):
    traces: int
    first_time: datetime | None
    last_time: datetime | None
    services: list[str]
    agents: list[str]
    tools: list[str]


def extent(database: Database) -> Extent:
    return fetch(database, sql_file("browse/extent"), Extent)[0]
