"""Masks obvious secrets in text that is about to leave the store. It is a courtesy, not a guarantee."""

import re
from functools import cache

from tracemelon.queries.prose.vocabulary import vocabulary

MASK = "[masked]"
_CARD = re.compile(
    r"(?<![\w.-])(?:[2-6][0-9]{3}(?:[ -]?[0-9]{4}){3}|3[47][0-9]{2}[ -]?[0-9]{6}[ -]?[0-9]{5})(?![\w-])", re.ASCII
)


def mask_secrets(text: str) -> str:
    for pattern in _patterns():
        text = pattern.sub(_mask, text)
    return _CARD.sub(lambda match: MASK if _passes_luhn(match[0]) else match[0], text)


def _mask(match: re.Match[str]) -> str:
    return (match.groupdict().get("label") or "") + MASK


def _passes_luhn(number: str) -> bool:
    digits = [int(char) for char in reversed(number) if char.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


@cache
def _patterns() -> list[re.Pattern[str]]:
    words = vocabulary("secrets")
    patterns = [pattern.replace("<name>", words["name"]) for pattern in words["patterns"].values()]
    return [re.compile(pattern, re.ASCII) for pattern in patterns]
