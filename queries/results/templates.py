"""Masks the values in a message, so that failures group by what they say and a report can be forwarded."""

import re
from functools import cache, lru_cache

from tracemelon.queries.results.causes import HTTP_STATUS
from tracemelon.queries.results.decoding import leading_json, whole_characters
from tracemelon.queries.results.fields import code_in, message_in
from tracemelon.queries.results.vocabulary import as_words, languages, phrases, role_of, status_of

_READ_CHARS = 1000
_TEMPLATE_CHARS = 120

# Where a value starts, the first kind that fits masks it. A kind's name is its mask.
_VALUES = {
    "secret": (
        r"(?i:(?<=bearer )|(?<=basic )(?=\S{12})|(?<=password: )|(?<=password is )|(?<=secret: )|(?<=token: )"
        r"|(?<=key: ))\S+|\b(?:sk|pk|rk|gh[pousr]|xox[a-z]|glpat)[-_][\w*-]{6,}|-----BEGIN.*"
    ),
    "url": r"\b[a-zA-Z][a-zA-Z+]{1,15}://[^\s'\"]+|\barn:\S+",
    "email": r"(?<![\w.+-])[\w.+-]+@[\w.-]*\w",
    "value": (
        r"""(?<![A-Za-z])(?:'(?:[^']|(?<=[A-Za-z])'(?=[A-Za-z]))*'?|"(?:\\.|[^"])*"?|`[^`]*`?|“[^”]*”?|‘[^’]*’?)"""
        r"""|「[^」]*」?|«[^»]*»?|\{.*|\[[^\]]*[,'"].*|(?<==)[^\s,;)]+"""
    ),
    "path": r"(?<![\w./\\~-])(?:[A-Za-z]:)?[\w.~-]*[/\\][\w./\\~%-]*\w",
    "n": r"(?<![A-Za-z0-9_.-])[-+$€£₩]?\d+(?:[.,:/-]\d+)*(?![A-Za-z0-9_-])",
    "id": r"(?<![A-Za-z0-9_-])(?:[#@][\w.-]*\w|[A-Za-z_.-]*\d(?:[A-Za-z0-9_.:+-]*[A-Za-z0-9])?)",
    # Scripts without capitals: a name stands before an honorific, or is a Korean one after a word for a person.
    "name": (
        r"[가-힣]{2,4}(?= ?(?:님|씨|고객님))|\w{1,6}(?=様|さん|先生|女士)"
        r"|(?:(?<=사용자 )|(?<=직원 )|(?<=고객 ))[김이박최정강조윤장임한오서신권황안송홍][가-힣]{2}(?<![을를이가는의])"
    ),
}
_QUOTED_STATUS = re.compile(r"'([45]\d\d [A-Z][A-Za-z ]{2,30})'")
_WORD = re.compile(r"(?<![<\w])[^\W\d_ᄀ-\uffff][^\Wᄀ-\uffff]*(?:[.'-][^\Wᄀ-\uffff]+)*")
_REPEATED_MASK = re.compile(r"(<\w+>)(?:[ ,]+\1)+")
_ERROR_NAME = re.compile(r"[\w.]*(Error|Exception|Fault)|[A-Z]+(_[A-Z]+)+")


def template_of(message: str) -> str:
    """ "User 'kim' not found (id 42)" becomes "User <value> not found (id <n>)". Takes a Reading's evidence too."""
    return _template_of(message[:_READ_CHARS])


@lru_cache(maxsize=4096)
def _template_of(message: str) -> str:
    text = " ".join(_words_of(whole_characters(message).strip()).split())
    text = _QUOTED_STATUS.sub(r"\1", "".join(filter(str.isprintable, text)))
    statuses = {match.start(match.lastindex or 0) for match in HTTP_STATUS.finditer(text)}
    text = _value().sub(
        lambda value: value[0] if value.start() in statuses and len(value[0]) == 3 else f"<{value.lastgroup}>", text
    )
    text = _WORD.sub(lambda word: "<name>" if _is_name(word) else word[0], text)
    text = _REPEATED_MASK.sub(r"\1", text)
    return text if len(text) <= _TEMPLATE_CHARS else text[: _TEMPLATE_CHARS - 1].rsplit(" ", 1)[0] + "…"


def _words_of(message: str) -> str:
    """Of a body or one of its members: the message, else the code, else the fields that the vocabulary knows."""
    if re.match(r'"[^"]+":', message):
        message = f"{{{message}}}"
    opening = re.search(r"""\[?\{\s*["']""", message)
    body = leading_json(message[opening.start() :]) if opening else None
    if opening is None or body is None:
        return message
    words = message_in(body) or code_in(body)
    if not words and isinstance(body, dict):
        known = {key: value for key, value in body.items() if role_of(key) not in ("other", "reference")}
        words = ", ".join(_field(key, value) for key, value in known.items())
    return message[: opening.start()] + words if words else message


def _field(key: str, value: object) -> str:
    is_telling = isinstance(value, int) or status_of(value)
    return as_words(f"{key}: {value}" if is_telling else key)


def _is_name(word: re.Match[str]) -> bool:
    """A word outside the vocabulary is a name when its spelling or its place says so."""
    before, after = word.string[: word.start()], word.string[word.end() :]
    parts = re.split(r"[ .'-]+", as_words(word[0]).strip())
    if _ERROR_NAME.fullmatch(word[0]) or _plain_words().issuperset(part for part in parts if len(part) > 1):
        return False
    if not before and not after:
        return not (word[0].isupper() or phrases("failures").search(" ".join(parts)) or "_" in word[0])
    previous = before.rstrip(": ").rpartition(" ")[2].lower()
    if previous == "tool" or (word[0].islower() and word[0].endswith(("tion", "ment", "ance"))):
        return False
    if phrases("templates", "before_values").fullmatch(previous) or "." in word[0] or "_" in word[0]:
        return not after.startswith((":", "("))
    if not before or before.endswith((". ", ": ", "! ")):
        is_subject = re.match(r"$|'s| (is|was|has|does|not|cannot|already)\b| [A-Z][a-z]", after)
        return bool(is_subject) or word[0].isupper() or word[0].endswith("'s")
    return not word[0].islower()


@cache
def _value() -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{mask}>{pattern})" for mask, pattern in _VALUES.items()))


@cache
def _plain_words() -> frozenset[str]:
    """Every word that the vocabulary spells out, and its plural."""
    words = re.findall(r"[^\W\d_]{2,}", str(languages()).replace("\\n", " "))
    return frozenset(form for word in words for form in (word, f"{word}s", word.removesuffix("s")))
