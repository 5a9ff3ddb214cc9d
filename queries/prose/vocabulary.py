"""Finds the phrases of `words/*.toml` in text. Files are read, and patterns compiled, on first use.

A phrase list has `en` and `ko` entries, each a regular expression over folded text. English entries match whole
words; Korean ones match anywhere, since particles and endings attach to their word.
"""

import re
import string
import tomllib
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import Any

_DECORATION = '*_`"()[]“”‘'
_FOLDED = str.maketrans(_DECORATION + "’", " " * len(_DECORATION) + "'")
_LETTERS_ONLY = bytes(ord(char.lower() if char in string.ascii_letters else " ") for char in map(chr, range(256)))
_NAME_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[가-힣]+")
_NOTHING = "(?!)"


@cache
def vocabulary(topic: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "words" / f"{topic}.toml").read_text(encoding="utf-8"))


def any_of(patterns: Iterable[str]) -> str:
    return f"(?:{'|'.join(patterns)})"


def fold(text: str) -> str:
    """Lower case without emphasis, quotes or brackets, and one space before every word."""
    return " " + " ".join(text.translate(_FOLDED).lower().split())


def english_words(text: str) -> list[bytes]:
    """The cheap look that spares most texts a regular expression."""
    return text.encode("ascii", "replace").translate(_LETTERS_ONLY).split()


def words_of_name(name: str) -> list[str]:
    """The words of a snake, camel, kebab or dotted name."""
    return [word.lower() for word in _NAME_PARTS.findall(name)]


class Phrases:
    """One phrase list. Its methods take folded text."""

    def __init__(self, topic: str, name: str) -> None:
        self._topic, self._name = topic, name

    def occur_in(self, text: str) -> bool:
        return bool(self._english.search(text) or (not text.isascii() and self._korean.search(text)))

    def begin(self, text: str) -> bool:
        return bool(self._english.match(text) or (not text.isascii() and self._korean.match(text, 1)))

    def end(self, text: str) -> bool:
        return bool(self._english_ending.search(text) or (not text.isascii() and self._korean_ending.search(text)))

    def split(self, text: str) -> list[str]:
        """The pieces of the text between the phrases."""
        return [piece for part in self._english.split(text) for piece in self._korean.split(part)]

    def _any(self, language: str) -> str:
        return any_of(vocabulary(self._topic)[self._name].get(language, [_NOTHING]))

    @cached_property
    def _english(self) -> re.Pattern[str]:
        return re.compile(f" {self._any('en')}(?![a-z])")

    @cached_property
    def _korean(self) -> re.Pattern[str]:
        return re.compile(self._any("ko"))

    @cached_property
    def _english_ending(self) -> re.Pattern[str]:
        return re.compile(f" {self._any('en')}$")

    @cached_property
    def _korean_ending(self) -> re.Pattern[str]:
        return re.compile(f"{self._any('ko')}$")


UNITS = Phrases("numbers", "units")  # shared, so that its patterns are compiled once
