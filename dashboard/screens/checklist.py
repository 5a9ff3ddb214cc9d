"""Checklist: one line per practice of a sound harness, and what these traces show of it."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

import streamlit as st
from markupsafe import Markup

from tracemelon.dashboard.audit.pieces import BAD, GOOD, UNSURE, lacks_note, muted_note
from tracemelon.dashboard.ui.address import current_selection, page_url, session_url
from tracemelon.dashboard.ui.blocks import Tile, show_empty, show_no_sessions, show_note, show_section, show_tiles
from tracemelon.dashboard.ui.colours import NEUTRAL
from tracemelon.dashboard.ui.data import ask
from tracemelon.dashboard.ui.formats import counted, moment, number, shortened
from tracemelon.dashboard.ui.markup import badge, element, link, sentences, stacked, with_code
from tracemelon.dashboard.ui.tables import PAGE_SIZE, Column, current_offset, show_pager, show_table
from tracemelon.queries.audit.checklist import Breach, Line, Standing, breaches, checklist
from tracemelon.queries.selection import Selection

_STANDINGS: dict[Standing, tuple[str, str, str]] = {
    "broken": ("Broken", BAD, "with examples"),
    "muted": ("Muted", NEUTRAL, "broken only where the policy mutes it"),
    "unseen": ("Cannot be seen", NEUTRAL, "not recorded, or never put to the test"),
    "holds_where_seen": ("Holds where seen", UNSURE, "some sessions cannot be checked"),
    "holds": ("Holds", GOOD, "put to the test, and never broken"),
}


def show() -> None:
    selection = current_selection().shared()
    lines = ask(checklist, selection)
    if not lines:
        show_no_sessions()
    elif opened := next((line for line in lines if line.practice.name == st.query_params.get("practice")), None):
        _show_examples(selection, opened)
    else:
        _show_lines(lines)


def _show_lines(lines: Sequence[Line]) -> None:
    counts = Counter(line.standing for line in lines)
    show_tiles(
        *(
            Tile(_badge(standing), number(counts[standing]), note, _only_url(standing) if counts[standing] else None)
            for standing, (_, _, note) in _STANDINGS.items()
            if counts[standing] or standing != "muted"
        )
    )
    if (only := st.query_params.get("only")) in _STANDINGS:
        lines = [line for line in lines if line.standing == only]
        show_note(f"Showing {counted(len(lines), 'practice')}.", link("Show them all", page_url("checklist")))
    elif not current_selection().agent:
        show_note("Each agent has a harness of its own. Choose one above to audit it alone.")
    # Fixed widths line the groups' tables up.
    columns: list[Column[Line]] = [
        Column("Practice", lambda line: element("div", line.practice.title, style="width: min(20rem, 18vw)")),
        Column("Standing", lambda line: element("div", _badge(line.standing), style="width: 9.5rem")),
        Column("In these traces", _what_was_seen, "wide"),
    ]
    for group, its_lines in groupby(lines, lambda line: line.practice.group):
        show_section(group)
        show_table(list(its_lines), columns, _examples_url)


def _show_examples(selection: Selection, line: Line) -> None:
    show_note(link("← The whole checklist", page_url("checklist")))
    show_section(sentences(line.practice.title, _badge(line.standing)))
    show_note(muted_note(line.muted), _what_to_record(line))
    if not line.breaches:
        show_empty("Nothing that is selected breaks it", _trials(line))
        return
    advice = [line.practice.advice] if line.practice.advice else [rule.advice for rule in line.practice.its_rules()]
    st.html(element("p", sentences(element("strong", "What to do:"), *map(with_code, advice))))
    columns: list[Column[Breach]] = [
        Column("Session", lambda row: stacked(shortened(row.session_id, 40), moment(row.start_time)), "nowrap"),
        Column("Evidence", lambda row: row.message, "wide"),
    ]
    page = ask(breaches, selection, line.practice, PAGE_SIZE, current_offset(line.breaches))
    show_table(page, columns, lambda row: session_url(row.session_id, row.span_id))
    show_pager(line.breaches)


def _badge(standing: Standing) -> Markup:
    return badge(*_STANDINGS[standing][:2])


def _only_url(standing: Standing) -> str:
    return page_url("checklist", only=standing)


def _examples_url(line: Line) -> str | None:
    return page_url("checklist", practice=line.practice.name) if line.breaches else None


def _what_was_seen(line: Line) -> str:
    if not line.breaches:
        return stacked(sentences(_trials(line), muted_note(line.muted)), _what_to_record(line))
    count = counted(line.breaches, "tool" if line.practice.subject == "tools" else "case")
    lead = link(count, _examples_url(line)) + (":" if line.breaches == 1 else ", such as:")
    example = sentences(lead, shortened(line.example or "", 140))
    return stacked(example, sentences(muted_note(line.muted), _unseen(line)))


def _unseen(line: Line) -> str | None:
    noun = "request" if line.practice.subject == "decisions" and not line.lacks else "session"
    return f"Cannot be seen in {counted(line.unseen, noun)}." if line.unseen else None


def _trials(line: Line) -> str:
    trial = line.practice.trial.replace("(s)", "" if line.trials in (0, 1) else "s")
    if line.trials:
        return f"Put to the test by {line.trials:,} {trial}."
    return "Too little is recorded to tell." if line.unseen else f"Never put to the test: no {trial}."


def _what_to_record(line: Line) -> str | None:
    if line.trials and not line.unseen:
        return None
    return sentences(lacks_note(line.lacks) or _unseen(line), with_code(line.practice.record))
