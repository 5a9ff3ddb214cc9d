"""The names of what judging stores, and a digest of the code that fills it."""

from functools import cache
from pathlib import Path

from xxhash import xxh3_64

_QUERIES = Path(__file__).parent.parent
_JUDGING = ("judgement", "normal_form", "prose", "results", "rules", "sourcing")

RESULT_TABLES = tuple(sorted(path.stem for path in (_QUERIES / "judgement" / "results").glob("*.sql")))


def key_of(table: str) -> str:
    """The column by which its rows are replaced or removed. A trace need not belong to a session."""
    return "trace_id" if table == "traces" else "session_id"


@cache
def rules_digest() -> str:
    """Changes whenever a verdict could, so that a store knows when to judge everything again."""
    digest = xxh3_64()
    for folder in _JUDGING:
        for path in sorted((_QUERIES / folder).rglob("*")):
            if path.suffix in (".py", ".sql", ".toml"):
                digest.update(path.read_bytes())
    return digest.hexdigest()
