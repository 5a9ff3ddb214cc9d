"""Which sessions a page is about, and the one way to run a SQL file on them."""

import re
from datetime import datetime
from typing import TYPE_CHECKING, Any

import msgspec

from tracemelon.queries.database import Database, RowT, sql_file

if TYPE_CHECKING:
    import pyarrow as pa

SHARED_FILTERS = ("since", "until", "service", "agent", "tool", "verdict")

_PARAMETER = re.compile(r"\$(\w+)")
_COMMENT = re.compile(r"^ *--.*\n", re.MULTILINE)
_WITH = re.compile(r"\s*WITH( RECURSIVE)?\b")


class Selection(msgspec.Struct, frozen=True, kw_only=True):
    """Every field that is set must hold. The fields' names are also those in the dashboard's URLs."""

    since: datetime | None = None  # UTC, of the session's start
    until: datetime | None = None  # exclusive
    service: tuple[str, ...] = ()
    agent: tuple[str, ...] = ()
    tool: tuple[str, ...] = ()
    verdict: tuple[str, ...] = ()

    # Drill-downs: what a number on some page counted.
    spans: str | None = None  # green (no red span) or red
    stop_reason: str | None = None
    version: str | None = None
    user: str | None = None
    instrumentation: str | None = None
    lacks: str | None = None
    unchecked: str | None = None  # a rule that could not check the session
    rule: str | None = None
    family: str | None = None  # of rules
    answers_from: str | None = None  # the tool behind a wrong answer
    problem: str | None = None  # a kind in the problems table
    review: str | None = None  # confirmed, false_alarm, fixed or none
    template: str | None = None
    failure_kind: str | None = None
    outcome: str | None = None
    calls: str | None = None  # failed, hidden or with_contract
    budget: str | None = None
    state: str | None = None  # of the budget; unknown when its use is
    decision: str | None = None  # on a request for approval

    def filters(self) -> dict[str, Any]:
        """The fields that are set."""
        return {name: value for name, value in msgspec.structs.asdict(self).items() if value not in (None, ())}

    def shared(self) -> "Selection":
        """Without the drill-downs."""
        return Selection(**{name: getattr(self, name) for name in SHARED_FILTERS})

    def but(self, **changes: Any) -> "Selection":
        """With some fields changed. None clears a field, and a lone string will do for a tuple."""
        changed = {name: value for name, value in (self.filters() | changes).items() if value is not None}
        for name in MANY_VALUED & changed.keys():
            changed[name] = (changed[name],) if isinstance(changed[name], str) else tuple(changed[name])
        return Selection(**changed)


MANY_VALUED = frozenset(field.name for field in msgspec.structs.fields(Selection) if field.default == ())


def query_selected(database: Database, name: str, selection: Selection, /, **parameters: Any) -> "pa.Table":
    """Runs queries/<name>.sql, which may read two more relations.

    `selected` holds the selected rows of `sessions`. `selected_calls` holds their rows of `tool_calls`, narrowed to the
    selected tools if there are any. The selection's fields are bound as `$since` and so on, NULL when not set.
    """
    sql = _with_relations(_COMMENT.sub("", sql_file(name)), selection)
    filters = {key: list(value) if key in MANY_VALUED else value for key, value in selection.filters().items()}
    values = dict.fromkeys(Selection.__struct_fields__) | filters
    used = set(_PARAMETER.findall(sql))
    return database.query(sql, {key: value for key, value in values.items() if key in used} | parameters)


def fetch_selected(
    database: Database, name: str, row_type: type[RowT], selection: Selection, /, **parameters: Any
) -> list[RowT]:
    """`query_selected`, as typed rows."""
    rows = query_selected(database, name, selection, **parameters).to_pylist()
    return msgspec.convert(rows, list[row_type], strict=False)  # type: ignore[valid-type]


def _with_relations(sql: str, selection: Selection) -> str:
    filters = selection.filters().keys()
    head, *conditions = sql_file("selection").split("\n\n")
    sessions = "\n".join([head, *(part for part in conditions if filters & set(_PARAMETER.findall(part)))])
    of_tools = "WHERE list_contains($tool, tool)" if selection.tool else ""
    of_sessions = "SEMI JOIN selected USING (session_id)" if filters - {"tool"} else ""
    # Not materialized, so that a query reads only the columns that it names.
    relations = (
        f"selected_tools_calls AS NOT MATERIALIZED (FROM tool_calls {of_tools}),\n"
        f"selected AS NOT MATERIALIZED (\n{sessions}\n),\n"
        f"selected_calls AS NOT MATERIALIZED (FROM selected_tools_calls {of_sessions})"
    )
    if opening := _WITH.match(sql):
        return f"{opening[0]} {relations},{sql[opening.end() :]}"
    return f"WITH {relations}\n{sql}"
