"""The words and keys that mark a failure. They live in the TOML files here, and are compiled on first use."""

import re
from functools import cache, lru_cache
from typing import Any

_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_NOT_LETTERS = re.compile(r"[\W_]+")
_ESCAPE_CLASS_OR_GROUP = re.compile(r"(\\.|\[(?:\\.|[^\]])*\])|\((?!\?)")


@cache
def phrases(*path: str) -> re.Pattern[str]:
    """One list of every language as one pattern, for text in lower case: `phrases("causes", "timeout")`."""
    spaced = _any_of([entry for words in languages() if words["whole_words"] for entry in _entries(words, path)])
    unspaced = _any_of([entry for words in languages() if not words["whole_words"] for entry in _entries(words, path)])
    # The lookahead spares text in Latin letters from trying each phrase at each letter.
    return re.compile(rf"(?<![a-zà-ÿ0-9_]){spaced}(?![a-zà-ÿ0-9_])|(?:^|(?=[^\x00-\x7f])){unspaced}")


@cache
def line_starts(name: str) -> re.Pattern[str]:
    """One list of output.toml as one pattern."""
    return re.compile(_any_of(_load("output.toml")[name]))


@lru_cache(maxsize=8192)
def role_of(key: object) -> str:
    """The key's role in keys.toml, or "other"."""
    role = _roles().fullmatch(_NOT_LETTERS.sub("", str(key)[:80]).lower())
    return role.lastgroup if role and role.lastgroup else "other"


def status_of(value: object) -> str | None:
    """What the value of a status field says: "ok", "partial", "error", "failed" or nothing."""
    return _status_of(value) if isinstance(value, str) and len(value) <= 48 else None


@lru_cache(maxsize=1024)
def _status_of(word: str) -> str | None:
    words = as_words(word).replace("-", " ").strip()
    return next(
        (kind for kind in ("ok", "partial", "error", "failed") if phrases("statuses", kind).fullmatch(words)), None
    )


def as_words(name: str) -> str:
    """Lower case, with the words of RateLimitError and UPSTREAM_TIMEOUT set apart."""
    return _WORD_BREAK.sub(" ", name).lower()


@cache
def languages() -> list[dict[str, Any]]:
    from importlib.resources import files

    names = sorted(file.name for file in (files(__name__) / "languages").iterdir() if file.name.endswith(".toml"))
    return [_load(f"languages/{name}") for name in names]


@cache
def _roles() -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{role}>{_any_of(keys)})" for role, keys in _load("keys.toml").items()))


@cache
def _load(name: str) -> dict[str, Any]:
    import tomllib
    from importlib.resources import files

    return tomllib.loads((files(__name__) / name).read_text(encoding="utf-8"))


def _entries(table: Any, path: tuple[str, ...]) -> list[str]:
    for key in path:
        table = table.get(key, {})
    return list(table)


def _any_of(entries: list[str]) -> str:
    """Entries use plain brackets to stay readable. Groups that capture nothing are searched faster."""
    return _ESCAPE_CLASS_OR_GROUP.sub(lambda match: match[1] or "(?:", f"({'|'.join(entries) or '(?!)'})")
