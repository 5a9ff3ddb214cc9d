"""Sessions whose spans are in Spark's Parquet files, and not in the store."""

from tracemelon.queries.database import Database, sql_file

OUTDATED = "judged by an earlier policy or earlier rules"
HOW_TO_UPDATE = "tracemelon ingest --spark MASTER"


def outdated_notice(database: Database) -> str | None:
    """For whatever shows verdicts. It is made of our own words alone."""
    table = database.query(sql_file("review/outdated"))
    if not table.num_rows:
        return None
    sessions = table["sessions"][0].as_py()
    return (
        f"Out of date: {sessions:,} of the sessions kept their results, {OUTDATED}, because their spans are in "
        f"Parquet files. Judge them again with: {HOW_TO_UPDATE}"
    )
