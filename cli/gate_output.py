"""The gate's result, for a CI log and as JUnit XML. Reasons quote traces, so secrets in them are masked."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tracemelon.dashboard.report.labels import lack_label
from tracemelon.dashboard.ui.formats import counted
from tracemelon.queries.printable import printable
from tracemelon.queries.prose.masking import mask_secrets
from tracemelon.queries.report.gate import Gate, Outcome

_MOST_SESSIONS_SHOWN = 20
_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")  # besides the control codes, which printable() spells out


def gate_lines(gate: Gate) -> Iterator[str]:
    for outcome in gate.outcomes:
        yield _summary(outcome, len(gate.sessions))
        if not outcome.passed:
            yield from _cases(outcome)
    gated = {outcome.condition.name for outcome in gate.outcomes}
    if "unverified" not in gated and (unverified := sum(session.verdict == "unverified" for session in gate.sessions)):
        yield f"note  {counted(unverified, 'session')} unverified: the traces show neither success nor failure."
    for row in gate.unchecked:
        rules = ", ".join(row.rules)
        yield f"note  {lack_label(row.lack)} in {counted(row.sessions, 'session')}, so not checked there: {rules}."
    if muted := sum(session.muted for session in gate.sessions):
        yield f"note  {counted(muted, 'finding')} muted by the policy."


def _summary(outcome: Outcome, total: int) -> str:
    condition, count = outcome.condition, len(outcome.reasons)
    tolerated = "" if condition.tolerance == "0" else f"; {condition.tolerance} tolerated"
    share = f" ({count / total:.1%})" if count else ""
    mark = "ok  " if outcome.passed else "FAIL"
    return f"{mark}  {condition.label}: {count:,} of {counted(total, 'session')}{share}{tolerated}"


def _cases(outcome: Outcome) -> Iterator[str]:
    for session_id, reasons in islice(outcome.reasons.items(), _MOST_SESSIONS_SHOWN):
        yield f"      - {_line(session_id)}: {_why(reasons)}"
    if (more := len(outcome.reasons) - _MOST_SESSIONS_SHOWN) > 0:
        yield f"      … and {more:,} more; --junit lists them all."


def junit_xml(gate: Gate | None, errors: Sequence[str]) -> bytes:
    """One test per session, and one in error per thing that kept the gate from judging."""
    suite = Element("testsuite", name="tracemelon check")
    for error in errors:
        SubElement(SubElement(suite, "testcase", classname="input", name=_line(error)), "error", message=_line(error))
    if gate:
        suite.extend(_session_tests(gate))
    suite.set("tests", str(len(suite)))
    suite.set("failures", str(len(suite.findall("*/failure"))))
    suite.set("errors", str(len(errors)))
    suites = Element("testsuites", suite.attrib)
    suites.append(suite)
    indent(suites)
    return bytes(tostring(suites, encoding="utf-8", xml_declaration=True)) + b"\n"


def _session_tests(gate: Gate) -> Iterator[Element]:
    for session in gate.sessions:
        names = {"classname": _line(session.service or "unknown service"), "name": _line(session.session_id)}
        test = Element("testcase", names, time=f"{session.active_seconds or 0:.3f}")
        met = [outcome for outcome in gate.outcomes if session.session_id in outcome.reasons]
        lines = [f"{outcome.condition.label}: {_why(outcome.reasons[session.session_id])}" for outcome in met]
        if breached := [(outcome, line) for outcome, line in zip(met, lines, strict=True) if not outcome.passed]:
            outcome, message = breached[0]
            SubElement(test, "failure", type=outcome.condition.name, message=message).text = "\n".join(lines)
        elif lines:
            SubElement(test, "system-out").text = "\n".join(f"Tolerated. {line}" for line in lines)
        yield test


def _why(reasons: list[str]) -> str:
    return _line(mask_secrets(" ".join(dict.fromkeys(reasons))))


def _line(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", printable(" ".join(text.split())))
