"""Trace text is untrusted, and most of Streamlit's labels render Markdown."""

import re


def literal(text: str) -> str:
    """Markdown that shows the text as it is, on one line: a code span that nothing in the text can close."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {' '.join(text.split())} {fence}"
