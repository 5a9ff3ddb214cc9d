"""The relations in subjects/, each narrowed to the selected sessions, and running a further query on one of them."""

import re
from typing import TYPE_CHECKING, Any

import msgspec

from tracemelon.queries.database import Database, Parameters, RowT
from tracemelon.queries.selection import Selection, fetch_selected, query_selected

if TYPE_CHECKING:
    import pyarrow as pa

_WITH = re.compile(r"(--.*\n)*WITH ")


class Over(msgspec.Struct, frozen=True):
    """A query that reads subjects/<subject>.sql by that name."""

    database: Database
    subject: str
    sql: str

    def rows(self, row_type: type[RowT], selection: Selection, /, **parameters: Any) -> list[RowT]:
        return fetch_selected(self, f"audit/subjects/{self.subject}", row_type, selection, **parameters)

    def table(self, selection: Selection, /, **parameters: Any) -> "pa.Table":
        return query_selected(self, f"audit/subjects/{self.subject}", selection, **parameters)

    def query(self, sql: str, parameters: Parameters | None = None) -> "pa.Table":
        opening = _WITH.match(self.sql)
        rest = f", {self.sql[opening.end() :]}" if opening else self.sql
        return self.database.query(f"WITH {self.subject} AS NOT MATERIALIZED (\n{sql}\n)\n{rest}", parameters)
