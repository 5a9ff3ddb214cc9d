"""Masks the values in a message, so that failures group by what they say."""

import re


def template_of(message: str) -> str:
    return re.sub(r"\S*[\d@/]\S*", "<value>", message[:300])[:120]
