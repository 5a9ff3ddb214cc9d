"""The document as GitHub-flavoured Markdown."""

from tracemelon.dashboard.report import document as doc
from tracemelon.dashboard.ui.quoting import literal


def as_markdown(document: doc.Document) -> str:
    parts = [f"# {document.title}", _text(document.scope), f"**{document.headline}.** {_text(document.opening)}"]
    for section in document.sections:
        parts += [f"## {section.title}", *map(_block, section.blocks)]
    return "\n\n".join(parts) + "\n"


def _block(block: doc.Block) -> str:
    match block:
        case doc.Paragraph(text):
            return _text(text)
        case doc.Charts(_, table):
            return _block(table)
        case doc.Ranking(items):
            return "\n".join(
                f"{rank}. {_text(item.title)}" + "".join(f"\n   - {_text(line)}" for line in item.lines)
                for rank, item in enumerate(items, 1)
            )
        case doc.Table(head, rows, numbers):
            rule = ["---:" if column in numbers else "---" for column in range(len(head))]
            cells = ([_text(cell).replace("|", r"\|") for cell in row] for row in rows)
            return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *cells))


def _text(text: doc.Text) -> str:
    match text:
        case doc.Name():
            return literal(text.text) if "`" in text.text else f"`{text.text}`"
        case doc.Link(label, url):
            return f"[{_text(label)}]({url})"
        case doc.Tag(label):
            return f"**{label}**"
        case list():
            return "".join(map(_text, text))
        case str():
            return text
