"""Which failures each way of instrumenting would have shown, which tools hide them, and the fix."""

from functools import partial

import streamlit as st
from markupsafe import Markup

from tracemelon.dashboard.browse.recipe import contract_recipe
from tracemelon.dashboard.ui.address import current_selection, page_url, sessions_url
from tracemelon.dashboard.ui.blocks import show_empty, show_no_sessions, show_section
from tracemelon.dashboard.ui.colours import ACCENT, HIDDEN
from tracemelon.dashboard.ui.data import ask
from tracemelon.dashboard.ui.formats import UNKNOWN, counted, day, number, percent, shortened
from tracemelon.dashboard.ui.labels import FAILURE_KIND_LABELS, STRATEGY_LABELS
from tracemelon.dashboard.ui.markup import bar, count_link, element, link, muted, stacked
from tracemelon.dashboard.ui.tables import Column, current_offset, show_pager, show_table
from tracemelon.queries.browse import gaps
from tracemelon.queries.browse.gaps import KindRow, MessageRow, StrategyRow, ToolRow
from tracemelon.queries.browse.overview import totals
from tracemelon.queries.selection import Selection

_FLAGS_A_CALL_WHEN = {
    "exceptions": "it raised",
    "http_status": "it raised, or has an HTTP status of 400 or more",
    "empty_result": "it did either, or its result carries no data",
    "tracemelon": "its result or a request under it shows a failure, contracts aside",
    "contract": "the tool itself says so, which only a tool with a contract can",
}
_MESSAGES_PER_PAGE = 8
_TOOLS_SHOWN = 10


def show() -> None:
    selection = current_selection()
    if not ask(totals, selection).sessions:
        show_no_sessions()
    elif not (tools := ask(gaps.tools_in_fixing_order, selection)):
        coverage = "What these traces lack", page_url("coverage", selection)
        show_empty("No tool ran in these sessions", "Detection gaps are measured on tool calls.", coverage)
    else:
        _show_kinds(selection)
        _show_strategies(selection, without_contract=sum(tool.calls - tool.with_contract for tool in tools))
        _show_tools(selection, tools)
        _show_recipe([row.tool for row in tools if row.tool and row.needs_contract])
        _show_messages(selection)


def _show_kinds(selection: Selection) -> None:
    show_section(
        "What would each way of instrumenting show?",
        "Replayed on your own failed calls. The last column counts only those whose tool reports a status itself.",
    )
    if not (kinds := ask(gaps.failure_kinds, selection)):
        show_empty("No call is known to have failed", "One without a contract may still have: see the tools below.")
        return
    columns: list[Column[KindRow]] = [
        Column("Kind of failure", lambda row: FAILURE_KIND_LABELS.get(row.failure_kind or "", "Other")),
        Column("Calls", lambda row: number(row.failures), "number"),
        *(Column(name, partial(_kind_cell, key), "cell", _meaning(key)) for key, name in STRATEGY_LABELS.items()),
    ]
    show_table(kinds, columns, lambda row: sessions_url(selection, failure_kind=row.failure_kind, calls="failed"))


def _meaning(strategy: str) -> str:
    return f"Flags a call when {_FLAGS_A_CALL_WHEN[strategy]}."


def _kind_cell(strategy: str, row: KindRow) -> Markup:
    flagged = row.flagged[strategy]
    possible = row.with_contract if strategy == "contract" else row.failures
    if not possible:
        return element("span", muted("No contract"), kind="share")
    if not flagged:
        return element("span", "Misses all", kind="share", style=f"--colour: {HIDDEN}; --share: 100%")
    text = f"All {flagged:,}" if flagged == possible else f"{flagged:,} of {possible:,}"
    if flagged == possible < row.failures:
        text = f"All {flagged:,} covered"
    return element("span", text, kind="share", style=f"--colour: {ACCENT}; --share: {flagged / possible:.0%}")


def _show_strategies(selection: Selection, without_contract: int) -> None:
    by_name = ask(gaps.strategies, selection)
    known = by_name["tracemelon"]
    summary = link(counted(known.failures, "call"), sessions_url(selection, calls="failed")) + " failed for certain"
    if known.unverified:
        unverified = link(f"{known.unverified:,} more", sessions_url(selection, outcome="unverified"))
        summary += (
            " and " + unverified + f" cannot be verified, so {known.failures:,} to {known.most_failures:,} failed"
        )
    show_section("On your mix of failures", summary + ".")
    columns: list[Column[StrategyRow]] = [
        Column("Way of instrumenting", lambda row: stacked(STRATEGY_LABELS[row.strategy], _meaning(row.strategy))),
        Column("Failures shown", lambda row: number(row.detected), "number"),
        Column(
            "Share of all failures",
            partial(_share_shown, without_contract > 0),
            "cell",
            "The lower figure holds if every unverified call failed unseen, and the higher if none failed.",
        ),
        Column("False alarms", lambda row: number(row.false_alarms), "number", "Flagged calls that had worked."),
        Column(
            "Sessions left all green",
            lambda row: f"{row.all_green_sessions:,} of {row.failed_sessions:,}",
            "number",
            "Sessions with a failed call, none of whose calls is flagged.",
        ),
    ]
    show_table([by_name[name] for name in STRATEGY_LABELS], columns)
    caveats = (
        "These rates depend on your mix of failures, and will differ on another. Where there is a contract it shows "
        "everything by construction, since it is what says that a call failed."
    )
    if without_contract:
        caveats += f" It is missing from {counted(without_contract, 'call')}, whose true number of failures is unknown."
    st.caption(caveats)


def _share_shown(some_lack_a_contract: bool, row: StrategyRow) -> str:
    if not row.failures:
        return UNKNOWN
    least, most = percent(row.detected, row.most_failures), percent(row.detected, row.failures)
    text = most if least == most else f"{least} to {most}"
    if some_lack_a_contract and row.detected == row.most_failures:
        text = "All that are known"
    return element("div", text) + bar([(row.detected, ACCENT)], row.most_failures)


def _show_messages(selection: Selection) -> None:
    if not (first := ask(gaps.failure_messages, selection, 0, 1)):
        return
    total = first[0].total
    show_section("What the failures say", "By tool and message, with ids and numbers masked.")
    columns: list[Column[MessageRow]] = [
        Column("Message", lambda row: stacked(row.template or "No message was recorded", row.tool), "wide"),
        Column("Failures", lambda row: number(row.failures), "number"),
        Column("Hidden", lambda row: number(row.hidden), "number", "Their own span is not red."),
        Column(
            "First seen",
            lambda row: stacked(
                day(row.first_time), row.first_version and f"version {shortened(row.first_version, 20)}"
            ),
            "nowrap",
        ),
        Column("Last seen", lambda row: day(row.last_time), "nowrap"),
    ]
    rows = ask(gaps.failure_messages, selection, current_offset(total, _MESSAGES_PER_PAGE), _MESSAGES_PER_PAGE)
    show_table(rows, columns, lambda row: sessions_url(selection, tool=row.tool, template=row.template, calls="failed"))
    show_pager(total, _MESSAGES_PER_PAGE)


def _show_tools(selection: Selection, tools: list[ToolRow]) -> None:
    def counting(count: int, row: ToolRow, **filters: str) -> Markup:
        return count_link(count, sessions_url(selection, tool=row.tool, **filters))

    show_section(
        "Which tool to fix first", "Lookups and calculations without a contract come first: answers rest on them."
    )
    columns: list[Column[ToolRow]] = [
        Column("Tool", _tool_name),
        Column("Calls", lambda row: counting(row.calls, row), "number"),
        Column("Failed", lambda row: counting(row.failures, row, calls="failed"), "number"),
        Column("Hidden", lambda row: counting(row.hidden, row, calls="hidden"), "number", "Their own span is not red."),
        Column("Unverified", lambda row: counting(row.unverified, row, outcome="unverified"), "number"),
        Column("Wrong answers", lambda row: counting(row.wrong_answers, row, answers_from=row.tool or ""), "number"),
        Column("With a contract", lambda row: percent(row.with_contract, row.calls), "number"),
    ]
    show_table(tools[:_TOOLS_SHOWN], columns)
    if rest := tools[_TOOLS_SHOWN:]:
        with st.expander(counted(len(rest), "more tool")):
            show_table(rest, columns)


def _tool_name(row: ToolRow) -> Markup:
    return element("span", shortened(row.tool or "Unnamed tool", 60), " ", muted("· lookup") if row.is_lookup else None)


def _show_recipe(tools: list[str]) -> None:
    if not tools:
        show_section("Nothing to fix", "Every call here carries a result contract.")
        return
    show_section(
        "The fix: a result contract",
        "Only the tool knows whether an empty result is true. Have it return a status beside its data, and copy that "
        "to its span. This is Python; in any other language, set the same two attributes.",
    )
    tool = st.selectbox("Write it for", tools, width=320)
    st.code(contract_recipe(tool), language="python")
