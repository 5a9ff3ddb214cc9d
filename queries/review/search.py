"""Finds sessions from what an engineer pastes: words of an answer or question, an id, a user, a tool or an error."""

import re
import unicodedata
from datetime import datetime
from itertools import pairwise

from msgspec import Struct

from tracemelon.queries.database import Database
from tracemelon.queries.review.fragments import Passage
from tracemelon.queries.review.loading import rows

# A failure that no alert would show is likelier to be the one that somebody complains about.
_SUSPICION = ["silent_failure", "erroring", "degraded", "unverified"]
_LONGEST_PHRASE = 200
_SHORTEST_PART = 4
_MARKS = "\"'`*~“”‘’„«»「」『』\u00a0\u200b\u202f\u3000\ufeff"
_GAP = f"[\\s_{_MARKS}]"
_BETWEEN_WORDS = re.compile(f"[\\s{_MARKS}]+")
# A vowel, a final consonant or an accent that would make the last letter another one.
_NOT_CONTINUED = "(?:$|[^\u0300-\u036f\u1160-\u11ff])"


class _Match(Struct):
    session_id: str | None
    trace_id: str | None
    span_id: str | None
    field: str
    turn: int | None
    mark: str | None
    total: int
    suspects: int


class _Texts(Struct):
    verdict: str | None
    service: str | None
    user_id: str | None
    start_time: datetime | None
    reason: str | None
    question: str | None
    answer: str | None


class Hit(Struct, frozen=True):
    id: str  # of a session, or of a trace that is none and so has no verdict
    turn: int | None
    span_id: str | None
    field: str  # what matched: answer, question, session_id, trace_id, span_id, user, tool or error
    verdict: str | None
    reason: str | None
    mark: str | None
    service: str | None
    user_id: str | None
    start_time: datetime | None
    question: Passage
    answer: Passage


class Results(Struct, frozen=True):
    hits: list[Hit]
    total: int = 0
    suspects: int = 0


def search(database: Database, query: str, skip: int = 0, most: int = 25) -> Results:
    query = unicodedata.normalize("NFC", query.strip())
    if not query:
        return Results([])
    name, pattern = query.strip(_MARKS + " ") or query, phrase_pattern(query)
    matches = rows(
        database,
        "search",
        _Match,
        pattern=pattern,
        name=name.lower(),
        part=name.lower() if len(name) >= _SHORTEST_PART else None,
        word=name if name.isascii() and " " not in name else None,
        suspicion=_SUSPICION,
        skip=skip,
        most=most,
    )
    if not matches:
        return Results([])
    sessions, traces = [match.session_id or "" for match in matches], [match.trace_id or "" for match in matches]
    texts = rows(database, "search_texts", _Texts, sessions=sessions, traces=traces)
    hits = [_hit(match, text, re.compile(pattern)) for match, text in zip(matches, texts, strict=True)]
    return Results(hits, matches[0].total, matches[0].suspects)


def phrase_pattern(query: str) -> str:
    """A regular expression, for RE2 and Python alike, that matches the phrase as it may have been written.

    Case, quotes, emphasis, the spacing between words and the Unicode normal form do not matter. Every other character
    stands for itself, and a number matches only whole.
    """
    words = [word.strip("_") for word in _BETWEEN_WORDS.split(query[:_LONGEST_PHRASE].strip(".… "))]
    phrase = " ".join(filter(None, words)).strip(".… ")
    if not phrase:
        return f"({''.join(map(_either_form, query[:_LONGEST_PHRASE]))})"
    body = _either_form(phrase[0]) + "".join(_joint(a, b) for a, b in pairwise(phrase))
    before = "(?:^|[^0-9])" if phrase[0].isdigit() else ""
    after = "(?:$|[^0-9])" if phrase[-1].isdigit() else "" if phrase[-1].isascii() else _NOT_CONTINUED
    return f"(?i){before}({body}){after}"


def _joint(previous: str, character: str) -> str:
    """The pattern for a character, with what may stand between it and the one before."""
    if character == " ":
        return ""
    if previous == " ":
        return f"{_GAP}*{_either_form(character)}"
    pair = previous + character
    is_one_word = "_" in pair or (pair.isascii() and (pair.isalpha() or pair.isdigit()))
    return _either_form(character) if is_one_word else f"{_GAP}*{_either_form(character)}"


def _either_form(character: str) -> str:
    if character.isascii():
        return character if character.isalnum() else f"\\x{ord(character):02x}"
    decomposed = unicodedata.normalize("NFD", character)
    return character if decomposed == character else f"(?:{character}|{re.escape(decomposed)})"


def _hit(match: _Match, texts: _Texts, pattern: re.Pattern[str]) -> Hit:
    return Hit(
        id=match.session_id or match.trace_id or "",
        turn=match.turn,
        span_id=match.span_id,
        field=match.field.removesuffix("_part").removeprefix("doubtful_"),
        verdict=texts.verdict,
        reason=texts.reason,
        mark=match.mark,
        service=texts.service,
        user_id=texts.user_id,
        start_time=texts.start_time,
        question=_snippet(texts.question or "", pattern),
        answer=_snippet(texts.answer or "", pattern),
    )


def _snippet(text: str, pattern: re.Pattern[str]) -> Passage:
    found = pattern.search(text)
    return (Passage(text[: found.start(1)], found[1], text[found.end(1) :]) if found else Passage(text)).around(80)
