"""Reads a message of a sentence or two, in any language of the vocabulary."""

import re
from functools import cache

from tracemelon.queries.results.causes import cause_of
from tracemelon.queries.results.reading import State
from tracemelon.queries.results.sign import Sign
from tracemelon.queries.results.vocabulary import as_words, phrases, status_of

MAX_CHARS = 600
_DECIDING_CHARS = 200  # a message comes to its point early

# Words inside a quotation, an address or a file's name belong to someone else.
_QUOTED = re.compile(
    r"""(?<!\w)('[^'\n]{1,200}'|"[^"\n]{1,200}"|`[^`\n]{1,200}`|“[^”\n]{1,200}”|「[^」\n]{1,200}」)"""
    r"|(?<!\S)(?=\S*[/.]\w)(?:(?=\S*/\S*/)|(?=\S*\w\.[a-z]{2,4}\b(?![.(])))\S*[^\s:]"
)
_DECORATION = re.compile(r"^(#+ |[^\w#])+")
_SHORT_SENTENCE = re.compile(r".{1,79}\.( .{1,80}:)?")  # which a list of valid choices may follow
_HTTP_FAILURE = re.compile(
    r"^(http(/[\d.]+)? ?(error |status )?:? ?|(status|response)( code)?:? ?)[45]\d\d\b"
    r"|^[45]\d\d:? (client|server) error|\(http [45]\d\d\)"
    r"|(returned|responded with|received|got) (an? )?(http |status |code ){0,3}[45]\d\d\b(?! [a-z]+s\b)"
)


def read_message(message: str) -> Sign | None:
    """A short message that is the whole result."""
    message = message.strip()[:MAX_CHARS]
    words = _plain(message)
    if not words:
        return None
    if sign := read_approval(message, message):
        return sign
    if state := _announced_state(words):
        return Sign(state, message)
    words, said_empty = phrases("empty").subn(" ", words, count=1)
    failure = phrases("complaints").match(words) or phrases("failures").search(words, 0, _DECIDING_CHARS)
    if (failure and not _is_excused(words, failure.start())) or status_of(words.strip(" .!")) == "error":
        return Sign("error", message)
    return Sign("empty", message) if said_empty else None


def read_first_line(line: str) -> Sign | None:
    """The first line of a longer text, which counts only when it announces a failure outright."""
    line = line[:MAX_CHARS]
    words = _plain(line)
    if sign := read_approval(line, line):
        return sign
    if _SHORT_SENTENCE.fullmatch(line) and cause_of(words) and (sign := read_message(line)) and sign.state == "error":
        return sign
    state = _announced_state(words)
    is_heading = state == "error" and not re.search(r"[:.：。\]\d]|value", words) and " " in words
    return Sign(state, line) if state and not is_heading else None


def announces_failure(message: str) -> bool:
    """It opens with "Error:" or "Failed to", which outweighs a status that says success."""
    return _announced_state(_plain(message[:MAX_CHARS])) == "error"


def says_failure(message: str) -> bool:
    sign = read_message(message)
    return sign is not None and sign.state == "error"


def says_partial(message: str) -> bool:
    return phrases("partial").search(message[:MAX_CHARS].lower()) is not None


def says_success(message: str) -> bool:
    return phrases("successes").search(message[:MAX_CHARS].lower()) is not None


def read_approval(message: str, evidence: str) -> Sign | None:
    """What a harness hands the model in place of a result, while or after a person decides."""
    words = _DECORATION.sub("", message[:MAX_CHARS].lower().replace("’", "'")).removeprefix("error: ")
    states: tuple[State, ...] = ("rejected", "paused")
    return next((Sign(state, evidence) for state in states if _near_the_start(state).match(words)), None)


def _announced_state(words: str) -> State | None:
    label = _label().search(words, 0, _DECIDING_CHARS) or _HTTP_FAILURE.search(words)
    if label and not _is_excused(words, label.start()):
        return "error"
    if phrases("partial").search(words):
        return "partial"
    if phrases("openings").match(words) and not phrases("empty").match(words) and not _is_mentioned(words, 0):
        return "error"
    return None


def _is_excused(words: str, position: int) -> bool:
    """The failure is in a ticket's title or another job's status, or comes after word that the call worked."""
    success = phrases("successes").search(words, 0, position)
    return _is_mentioned(words, position) or (
        success is not None and " but " not in words[success.end() : position + 1]
    )


def _is_mentioned(words: str, position: int) -> bool:
    mention = phrases("mentions").search(words)
    return mention is not None and mention.start() <= position


def _plain(message: str) -> str:
    """Lower case, without decoration, quotations, and phrases such as "no errors"."""
    if message.isidentifier():
        is_name = message.isupper() or message.islower() or message.endswith(("Error", "Exception"))
        message = as_words(message) if is_name or not message.isascii() else message
    words = _QUOTED.sub("value", message.replace("’", "'")).lower()
    return _DECORATION.sub("", phrases("calm").sub("fine", words))


@cache
def _near_the_start(name: str) -> re.Pattern[str]:
    return re.compile(rf"[\s\S]{{0,19}}?(?:{phrases(name).pattern})")


@cache
def _label() -> re.Pattern[str]:
    """ "Error:", "[ERROR]", "API error (503):", "search failed -", "TimeoutError(", or a label alone on its line."""
    label = rf"(?:{phrases('labels').pattern}|(?<=[a-z])(?:error|exception))"
    code = r"(?: ?\(?-?\d+\)?| ?\[\w+\])?"
    measurement = r" ?[\d.]+%?(?:$|[,;])"  # "standard error: 0.31"
    return re.compile(rf"{label}{code}\** ?(?:[:：](?!{measurement})|!|\(value)|^{label}(?:\]|\W*$| [-–—] )")
