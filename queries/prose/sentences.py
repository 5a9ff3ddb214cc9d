"""Cuts text into sentences and clauses, and leaves code and addresses out of it."""

import re
from collections.abc import Iterator

SENTENCE_END = re.compile(
    r"[.!?。？！\n](?:(?<=[\n。？！])|(?<!e\.g\.)(?<!i\.e\.)(?<!\bext\.)(?=[*_\"')”]{0,3}(?:\s|$)))"
)
# Over folded text. A break belongs to the clause that it ends.
CLAUSE_END = re.compile(
    r"[;—]| [-–](?= )| but(?= )| however,|, (?:and|so)(?= )| and(?= (?:found|you have|there)\b)"
    r"|,(?= (?:i|we|you|your|it|there|which|would|do|shall|let me|is there|anything)\b)"
    r"|지만|니다만|으나|[는은인]데|[으이되]며|이고|[았었있없했됐]고(?=[ ,])|으니|이니|므로"
)
_CODE = re.compile(r"```.*?(?:```|\Z)|`(?![$€£₩]?[\d.,]+%?`)[^`\n]{1,200}`", re.DOTALL)
_ADDRESS = re.compile(r"(?:://|www\.)[^\s)>\]\"'가-힣]+")
_REACH = 240  # how far a sentence is followed each way, which keeps text without full stops linear


def without_code(text: str) -> str:
    """Code becomes spaces, so that offsets hold. A lone figure between backticks is only emphasis."""
    return _CODE.sub(_blank, text) if "`" in text else text


def without_addresses(text: str) -> str:
    return _ADDRESS.sub(_blank, text) if "://" in text or "www." in text else text


def sentences(text: str) -> Iterator[str]:
    start = 0
    for end in (*(stop.end() for stop in SENTENCE_END.finditer(text)), len(text)):
        if sentence := text[start:end].strip():
            yield sentence
        start = end


def sentence_around(text: str, start: int, end: int) -> tuple[int, int]:
    """The offsets of the sentence that holds `text[start:end]`."""
    first = max(0, start - _REACH)
    for stop in SENTENCE_END.finditer(text, first, start + 1):
        if stop.end() <= start:
            first = stop.end()
    closing = SENTENCE_END.search(text, end, end + _REACH)
    return first, closing.end() if closing else min(len(text), end + _REACH)


def last_clause(folded: str) -> str:
    return CLAUSE_END.split(folded)[-1]


def first_clause(folded: str) -> str:
    stop = CLAUSE_END.search(folded)
    return folded[: stop.end()] if stop else folded


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])
