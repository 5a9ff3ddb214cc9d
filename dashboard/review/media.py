"""Plain text and Markdown, as two ways to set the same document. In both, trace text stays text."""

import re
import textwrap
from datetime import datetime

from tracemelon.dashboard.ui.formats import counted, moment
from tracemelon.dashboard.ui.quoting import literal
from tracemelon.queries.review.sentences import Count, Judged, Name, Part, Pointer, Quote, Statement

_WIDTH = 100


class Text:
    def heading(self, parts: list[Part], level: int) -> str:
        title = self.sentence(parts)
        return f"{title}\n{'=-·'[level - 1] * min(len(title), _WIDTH)}"

    def paragraph(self, parts: list[Part]) -> str:
        return _wrapped(self.sentence(parts))

    def statements(self, statements: list[Statement]) -> str:
        indent = max(len(statement.label) for statement in statements) + 2
        return "\n".join(_wrapped(self.sentence(each.parts), each.label.ljust(indent)) for each in statements)

    def block(self, text: str) -> str:
        return textwrap.indent(text, "  | ", lambda line: True)

    def sentence(self, parts: list[Part]) -> str:
        return "".join(map(self._part, parts))

    def untrusted(self, text: str) -> str:
        return " ".join(text.split())

    def _part(self, part: Part) -> str:
        match part:
            case Quote():
                return f"“{self.untrusted(part.text)}”"
            case Name() | Judged():
                return self.untrusted(part.text)
            case Pointer():
                return part.text
            case Count():
                return counted(part.amount, part.noun)
            case datetime():
                return moment(part)
        return part


class Markdown(Text):
    def heading(self, parts: list[Part], level: int) -> str:
        return f"{'#' * level} {self.sentence(parts)}"

    def paragraph(self, parts: list[Part]) -> str:
        return self.sentence(parts)

    def statements(self, statements: list[Statement]) -> str:
        return "\n".join(f"- **{each.label}:** {self.sentence(each.parts)}" for each in statements)

    def block(self, text: str) -> str:
        fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
        return f"{fence}\n{text}\n{fence}"

    def untrusted(self, text: str) -> str:
        return literal(text)


def _wrapped(text: str, label: str = "") -> str:
    indents = {"initial_indent": label, "subsequent_indent": " " * len(label)}
    return textwrap.fill(text, _WIDTH, break_long_words=False, break_on_hyphens=False, **indents)  # type: ignore[arg-type]
