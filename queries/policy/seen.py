"""The tools in a store, for drafting a policy."""

from tracemelon.queries.database import Database, fetch, sql_file
from tracemelon.queries.policy.draft import SeenTool


def seen_tools(database: Database) -> list[SeenTool]:
    return fetch(database, sql_file("policy/seen_tools"), SeenTool)
