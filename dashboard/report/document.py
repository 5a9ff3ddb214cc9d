"""What a report is made of, whatever its format. A plain string is our own words; trace text is always a `Name`."""

from dataclasses import dataclass, field

from tracemelon.dashboard.ui.formats import shortened
from tracemelon.queries.report.model import Report

_LONGEST_NAME = 140


@dataclass(frozen=True)
class Name:
    raw: str | None

    @property
    def text(self) -> str:
        """On one line, without control codes or marks that turn the text around."""
        visible = "".join(filter(str.isprintable, " ".join((self.raw or "").split())))
        return shortened(visible, _LONGEST_NAME) or "unnamed"


@dataclass(frozen=True)
class Link:
    label: str | Name
    url: str


@dataclass(frozen=True)
class Tag:
    """A word that stands out, such as a verdict or "new"."""

    label: str
    colour: str


Text = str | Name | Link | Tag | list["Text"]


@dataclass(frozen=True)
class Paragraph:
    text: Text
    is_note: bool = False


@dataclass(frozen=True)
class Table:
    head: list[str]
    rows: list[list[Text]]
    numbers: range = range(1, 99)  # the columns that hold figures


@dataclass(frozen=True)
class Item:
    title: Text
    lines: list[Text]


@dataclass(frozen=True)
class Ranking:
    items: list[Item]


@dataclass(frozen=True)
class Charts:
    """Claimed against found success, and the trend. A format without pictures shows the table."""

    report: Report
    table: Table


Block = Paragraph | Table | Ranking | Charts


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]


@dataclass(frozen=True)
class Document:
    title: str
    scope: Text
    headline: str
    colour: str
    opening: Text
    sections: list[Section] = field(default_factory=list)


def joined(parts: list[Text], separator: str = ", ") -> Text:
    return [[separator if place else "", part] for place, part in enumerate(parts)]
