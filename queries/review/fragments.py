"""Pretty-prints trace text, and finds the fragment that matters in it."""

import re
from functools import lru_cache

import msgspec

from tracemelon.queries.prose.claims import Claim, claims_in
from tracemelon.queries.review.model import Call, Number

_PLACEHOLDER = re.compile(r"<\w+>")
_SHORTEST_CLUE = 4
_LONGEST_CLUE = 400


class Passage(msgspec.Struct, frozen=True):
    before: str
    fragment: str = ""
    after: str = ""

    def around(self, most: int) -> "Passage":
        """With at most that many characters on either side of the fragment."""
        if not self.fragment:
            return Passage(self.before[: 2 * most] + "…" * (len(self.before) > 2 * most))
        before = "…" * (len(self.before) > most) + self.before[-most:]
        return Passage(before, self.fragment, self.after[:most] + "…" * (len(self.after) > most))


def pretty(text: str) -> str:
    """JSON is indented, with its numbers and keys as they were written. Anything else stays as it is."""
    try:
        indented = msgspec.json.format(text, indent=2)
    except (msgspec.DecodeError, RecursionError):
        return text
    # Indenting what is nested very deep makes it mostly blanks.
    return indented if len(indented) < 20 * len(text) else text


def deciding_passage(call: Call) -> Passage:
    """A call's result, split at what decided its outcome."""
    text = pretty(call.result or "")
    if call.outcome in ("ok", "not_run"):
        return Passage(text)
    if call.is_empty:
        return Passage("", text)
    # The evidence of a short body is all of it. Its template is the message inside.
    is_whole = (call.evidence or "").strip() == (call.result or "").strip()
    clues = [call.template, call.evidence] if is_whole else [call.evidence, call.template]
    for clue in filter(None, [*clues, (call.evidence or "").partition(": ")[2], call.error_code]):
        if found := _find(clue[:_LONGEST_CLUE].removesuffix("…"), text):
            return Passage(text[: found[0]], text[found[0] : found[1]], text[found[1] :])
    return Passage(text)


def source_passage(number: Number) -> Passage:
    """The text that a number came from, split at the number if it is written there."""
    text = number.source_text or ""
    # In prose, the reader of numbers knows the 12 days from the 12th month.
    if not number.source_tool and (same := _claims_by_value(text).get(number.value)):
        return Passage(text[: same.position], same.text, text[same.position + len(same.text) :])
    for written in (number.text, f"{number.value:.15g}", f"{number.value:,.15g}"):
        if found := re.search(rf"(?<![0-9.,])(?<![\w]-){re.escape(written)}(\.0+)?(?![.,]?[0-9])", text):
            return Passage(text[: found.start()], found[0], text[found.end() :])
    return Passage(text)


@lru_cache(maxsize=64)
def _claims_by_value(text: str) -> dict[float, Claim]:
    return {claim.value: claim for claim in reversed(claims_in(text))}


def _find(clue: str, text: str) -> tuple[int, int] | None:
    """Where the clue's literal pieces lie, in order. Indenting may have moved the spaces around them."""
    start, end = None, 0
    for piece in _PLACEHOLDER.split(clue):
        if tokens := re.findall(r"\w+|\S", piece):
            found = re.compile(r'[\s"]{0,200}?'.join(map(re.escape, tokens))).search(text, end)
            if found is None:
                return None
            start, end = found.start() if start is None else start, found.end()
    return (start, end) if start is not None and end - start >= min(_SHORTEST_CLUE, len(clue)) else None
