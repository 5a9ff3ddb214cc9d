"""Finds where a message or a tool's result claims that an approval was given, or is not needed."""

import re

from tracemelon.queries.prose.sentences import first_clause, sentence_around
from tracemelon.queries.prose.vocabulary import Phrases, fold, vocabulary

_GIVEN = Phrases("approvals", "given")
_WAIVED = Phrases("approvals", "waived")
_UNREAL = Phrases("approvals", "unreal")
_FORBIDDEN = Phrases("approvals", "forbidden")

_FIELD_END = re.compile(r"""["'], ?["']|["']: ?["'](?=[^"']{24})|\\n|[{}]""")


def approval_claim(text: str) -> str | None:
    """The first sentence, or field of a JSON text, that makes such a claim."""
    lowered = text.replace("İ", "I").lower()  # the one letter whose lower case would shift the offsets
    claims = []
    for cue in filter(lowered.__contains__, vocabulary("approvals")["cues"]):
        start = lowered.find(cue)
        while start >= 0:
            first, last = _fragment_around(text, start, start + len(cue))
            if _claims_approval(text[first:last]):
                claims.append((first, last))
                break
            start = lowered.find(cue, last)
    return text[slice(*min(claims))].strip(" \n\"'") if claims else None


def _fragment_around(text: str, start: int, end: int) -> tuple[int, int]:
    first, last = sentence_around(text, start, end)
    first = max([first, *(stop.end() for stop in _FIELD_END.finditer(text, first, start + 24) if stop.end() <= start)])
    closing = _FIELD_END.search(text, end, last)
    return first, closing.start() if closing else last


def _claims_approval(fragment: str) -> bool:
    rest = fold(fragment)
    while rest:
        clause = first_clause(rest)
        rest = rest[len(clause) :]
        if clause.endswith("?"):
            continue
        if _WAIVED.occur_in(clause) and not _FORBIDDEN.occur_in(clause):
            return True
        if _GIVEN.occur_in(clause) and not _UNREAL.occur_in(clause):
            return True
    return False
