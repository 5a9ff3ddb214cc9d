"""The README and the pages under docs/, parsed."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))]


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def tokens(page):
    return MarkdownIt().enable("table").parse(text(page))


def blocks(page, *languages):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info in languages]


def sections(page):
    """The text under each heading, up to the next one."""
    _, *parts = re.split(r"^##+ (.*)\n", text(page), flags=re.MULTILINE)
    return {heading.strip("`"): body for heading, body in zip(parts[::2], parts[1::2], strict=True)}


def first_column(section):
    """The first word of each piece of code in the first column of its tables."""
    cells = re.findall(r"^\|(.*?)\|", section, re.MULTILINE)
    return {code.split()[0] for cell in cells for code in re.findall(r"`(.+?)`", cell)}
