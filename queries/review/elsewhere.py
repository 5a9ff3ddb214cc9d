"""What to say of sessions whose spans are in Spark's Parquet files, and not in the store."""

from collections.abc import Iterator

from tracemelon.queries.database import Database, sql_file
from tracemelon.queries.review.model import Elsewhere
from tracemelon.queries.review.sentences import Name, Statement

_UPDATE = "tracemelon ingest --spark MASTER"


def whereabouts(elsewhere: Elsewhere | None) -> Iterator[Statement]:
    if elsewhere:
        yield Statement("Spans kept in", [Name(elsewhere.file), ". The store holds only the results."])
        if elsewhere.is_outdated:
            advice = "This was judged by an earlier policy or earlier rules. Judge it again with "
            yield Statement("Out of date", [advice, Name(_UPDATE), "."])


def outdated_notice(database: Database) -> str | None:
    """For whatever shows verdicts. It is made of our own words alone."""
    counts = database.query(sql_file("review/outdated"))["sessions"].to_pylist()
    if not counts:
        return None
    return (
        f"Out of date: an earlier policy or earlier rules judged {counts[0]:,} of the sessions, whose spans are in "
        f"Spark's Parquet files. Judge them again with `{_UPDATE}`."
    )
