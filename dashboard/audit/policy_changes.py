"""What a policy that was just applied changed."""

from markupsafe import Markup

from tracemelon.dashboard.ui.address import page_url, session_url, sessions_url
from tracemelon.dashboard.ui.blocks import show_note, show_section
from tracemelon.dashboard.ui.formats import counted, number, shortened
from tracemelon.dashboard.ui.labels import rule_named
from tracemelon.dashboard.ui.markup import count_link, link, verdict_badge
from tracemelon.dashboard.ui.tables import Column, show_table
from tracemelon.queries.audit.findings import RuleCount
from tracemelon.queries.audit.policy_change import Change, Moved


def show_change(change: Change) -> None:
    moved = sum(move.sessions for move in change.moves)
    verdicts = f"{counted(moved, 'verdict')} changed." if moved else "No verdict changed."
    show_section("What changed", verdicts + ("" if change.rules else " Each rule has as many findings as before."))
    if change.moves:
        moves: list[Column[Moved]] = [
            Column("Was", lambda move: verdict_badge(move.before)),
            Column("Is now", lambda move: verdict_badge(move.after)),
            Column("Sessions", lambda move: number(move.sessions), "number"),
            Column("For example", _examples, "wide"),
        ]
        show_table(change.moves, moves)
    if change.rules:
        rules: list[Column[tuple[RuleCount, RuleCount]]] = [
            Column("Rule", lambda pair: rule_named(pair[1].rule).title),
            Column("Findings before", lambda pair: number(pair[0].findings), "number"),
            Column(
                "Findings now", lambda pair: count_link(pair[1].findings, sessions_url(rule=pair[1].rule)), "number"
            ),
            Column("Muted now", lambda pair: number(pair[1].muted), "number"),
        ]
        show_table(change.rules, rules)
    if any(now.findings + now.muted < before.findings + before.muted for before, now in change.rules):
        silent = "A rule also falls silent when the policy no longer gives it what it needs."
        show_note(silent, link("See what can be checked", page_url("checklist")))


def _examples(move: Moved) -> str:
    return Markup(", ").join(link(shortened(session, 28), session_url(session)) for session in move.examples)
