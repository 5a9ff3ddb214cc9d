"""Reads a result that is text: a message, a program's output, or a document."""

import re

from tracemelon.queries.results import sentences
from tracemelon.queries.results.sign import Sign
from tracemelon.queries.results.vocabulary import line_starts

EDGE_CHARS = 4000  # a failure shows at the start or at the end
_MESSAGE_LINES = 3
_EDGE_LINES = 3

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_EXIT_CODE = re.compile(
    r"\W{0,2}(?:(?:the )?(?:process|command|script|program) (?:\w+ )?(?:exited|finished|failed|completed) with )?"
    r"(?:exit[ _]?(?:code|status)|return ?code|(?<=with )(?:code|status))\W{1,3}?(-?\d{1,3})\b",
    re.IGNORECASE,
)
_PYTHON_FRAME = re.compile(r'\s*(Traceback \(most recent call last\)|File "[^"]+", line \d+)')
_EXCEPTION_LINE = re.compile(r"[A-Za-z_][\w.]*(: |:?$)")
_STACK_FRAME = re.compile(r"\s+at \S.*(:\d+\)?|\))( \{)?$")
_NO_ERROR = re.compile(r"error: +(none|null|0|false)$", re.IGNORECASE)
_STRUCTURE = re.compile(r'^\s*(\{|\[["{]|<.*</)|\t|\w\|\w|^\w+(,\w+)+$')
_CROSSES = ("❌", "⛔", "🚫", "✗", "✘")
_TICK = re.compile("[✅✓✔]")
FIELD = re.compile(r"[\w -]{1,30}(: |:$|=|\t)")


def read_prose(text: str, is_document: bool = False) -> Sign | None:
    """`is_document` says that the text is some thing's content, where a sentence about a failure is no sign."""
    head = telling_lines(text[:EDGE_CHARS])
    tail = head if len(text) <= EDGE_CHARS else telling_lines(text[-EDGE_CHARS:])[1:]
    if not head:
        return None
    first = head[0].strip()
    if exit_line := _exit_line(head, tail):
        if int(exit_line[1]) == 0:
            return None
        detail = _crash(head, tail) or _diagnostic([*head, *tail])
        return Sign("error", detail.evidence if detail else exit_line.string, code=exit_line[1], cause="nonzero_exit")
    if sum(1 for line in head[:10] if line_starts("log_lines").match(line)) >= min(2, len(head)):
        return _diagnostic(head[:1]) or (None if _logs_an_error(tail) else _crash(head, tail))
    is_listing = line_starts("listings").match(first) is not None
    if sign := _crash(head, tail) or _diagnostic(head[:1]):
        return sign
    if is_listing:
        return None
    if is_document:
        sign = sentences.read_first_line(first)
        return sign if len(head) == 1 and ":" in first[:12] else None
    if first.startswith(_CROSSES) and not _TICK.search(text, 0, EDGE_CHARS):  # with a tick, it is a checklist
        return sentences.read_message(first) or Sign("error", first)
    if len(head) > 2 and all(FIELD.match(line.strip()) for line in head[:10]):
        return sentences.read_first_line(first) or _unmistakable(head)
    if _is_message(head, text):
        return (
            sentences.read_message(text[text.find(first) :] if first in text else first)
            or _diagnostic(head)
            or _unmistakable(head)
        )
    edges = [*head[:_EDGE_LINES], *tail[-_EDGE_LINES:]]
    return sentences.read_first_line(first) or _diagnostic(edges) or _unmistakable([*head, *tail]) or _caveat(tail)


def exits_with_zero(text: str) -> bool:
    exit_line = _EXIT_CODE.match(text)
    return exit_line is not None and int(exit_line[1]) == 0


def telling_lines(text: str) -> list[str]:
    """Without colours, blank lines, warnings and banners."""
    lines = [line.rstrip() for line in _COLOUR.sub("", text).splitlines() if line.strip()]
    is_noise = line_starts("noise").match
    return [line for line in lines if not is_noise(line) or sentences.says_partial(line)]


def _is_message(lines: list[str], text: str) -> bool:
    if len(lines) > _MESSAGE_LINES or len(text) > EDGE_CHARS or sum(map(len, lines)) > sentences.MAX_CHARS:
        return False
    is_table = len(lines) > 1 and (
        all(FIELD.match(line.strip()) for line in lines)
        or any(line_starts("listings").match(line.strip()) for line in lines)
    )
    return not is_table and not _STRUCTURE.search(lines[0])


def _exit_line(head: list[str], tail: list[str]) -> re.Match[str] | None:
    return next(filter(None, map(_EXIT_CODE.match, [head[0], *tail[-1:]])), None)


def _logs_an_error(lines: list[str]) -> bool:
    """A stack trace under a log's error line belongs to the log."""
    logged = [line for line in lines if line_starts("log_lines").match(line)]
    return bool(logged) and re.search(r"ERROR|CRITICAL|FATAL|Exception|\berror\b", logged[-1][:200]) is not None


def _crash(head: list[str], tail: list[str]) -> Sign | None:
    """A stack trace that the output ends with. One that the program outlived is something it printed."""
    frames = [index for index, line in enumerate(tail) if _PYTHON_FRAME.match(line)]
    if frames:
        after = [line for line in tail[frames[-1] + 1 :] if not line.startswith((" ", "\t"))]
        if after and _EXCEPTION_LINE.match(after[0]) and (len(after) <= _EDGE_LINES or _PYTHON_FRAME.match(head[0])):
            return Sign("error", after[0])
    if _PYTHON_FRAME.match(head[0]):
        return _diagnostic(tail[::-1]) or Sign("error", head[0].strip())
    if any(map(_STACK_FRAME.match, tail[-8:])) or any(map(line_starts("last_words").match, tail[-1:])):
        return _diagnostic([*head, *tail])
    return None


def _diagnostic(lines: list[str]) -> Sign | None:
    for line in lines:
        if line_starts("diagnostics").match(line) and not _NO_ERROR.match(line):
            return Sign("error", line)
    return None


def _unmistakable(lines: list[str]) -> Sign | None:
    return next((Sign("error", line) for line in lines if line_starts("unmistakable").match(line)), None)


def _caveat(tail: list[str]) -> Sign | None:
    """A note that follows the data and says that it is incomplete."""
    for line in tail[-1:]:
        if len(line) < 200 and sentences.says_partial(line):
            return Sign("partial", line.strip())
    return None
