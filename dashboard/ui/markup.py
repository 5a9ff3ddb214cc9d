"""Small pieces of HTML, styled by style.css. A plain string is always escaped; only `Markup` passes as it is."""

from collections.abc import Iterable

from markupsafe import Markup

from tracemelon.dashboard.ui.colours import HIDDEN, NEUTRAL, OUTCOME_COLOURS, RED_SPAN, VERDICT_COLOURS
from tracemelon.dashboard.ui.labels import OUTCOME_LABELS, rule_named
from tracemelon.queries.verdicts import VERDICT_LABELS


def element(tag: str, *children: str | None, kind: str = "", **attributes: str | None) -> Markup:
    """`kind` names classes of style.css, without their `tm-` prefix."""
    named = {"class": " ".join(f"tm-{name}" for name in kind.split()) or None, **attributes}
    pairs = Markup().join(
        Markup(' {}="{}"').format(name.replace("_", "-"), value) for name, value in named.items() if value is not None
    )
    return Markup("<{0}{1}>{2}</{0}>").format(tag, pairs, Markup().join(filter(None, children)))


def link(text: str, url: str | None) -> Markup:
    """Without an address, just the text."""
    return element("a", text, href=url) if url else element("span", text)


def count_link(count: int, url: str | None) -> Markup:
    """A number that leads to what it counts. A zero leads nowhere, and stays quiet."""
    return link(f"{count:,}", url) if count else muted("0")


def code(text: str) -> Markup:
    return element("code", text, kind="code")


def muted(text: str) -> Markup:
    return element("span", text, kind="muted")


def stacked(main: str, below: str | None) -> Markup:
    """A line with a quieter one under it."""
    return element("div", main) + (element("div", below, kind="muted small") if below else "")


def sentences(*parts: str | None) -> Markup:
    return Markup(" ").join(filter(None, parts))


def with_code(text: str) -> Markup:
    """Our own sentence, whose backticks mark attribute names."""
    return Markup().join(code(part) if place % 2 else part for place, part in enumerate(text.split("`")))


def badge(label: str, colour: str = NEUTRAL, kind: str = "") -> Markup:
    return element("span", label, kind=f"badge {kind}", style=f"--colour: {colour}")


def verdict_badge(verdict: str) -> Markup:
    return badge(VERDICT_LABELS[verdict], VERDICT_COLOURS[verdict], "melon" if verdict == "silent_failure" else "")


def outcome_badge(outcome: str, label: str | None = None, *, hidden: bool = False) -> Markup:
    label = label or OUTCOME_LABELS[outcome]
    return badge(label, HIDDEN, "melon") if hidden and outcome == "error" else badge(label, OUTCOME_COLOURS[outcome])


def rule_badge(name: str) -> Markup:
    rule = rule_named(name)
    return badge(rule.title, RED_SPAN if rule.severity == "high" else VERDICT_COLOURS["degraded"])


def bar(parts: Iterable[tuple[float, str]], whole: float) -> Markup:
    """Amounts and their colours, side by side on a track. Put the figures beside it."""
    filled = (
        element("span", style=f"width: {amount / whole:.2%}; background: {colour}")
        for amount, colour in parts
        if amount
    )
    return element("span", *filled, kind="bar", aria_hidden="true")
