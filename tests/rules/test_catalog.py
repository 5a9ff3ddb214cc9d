import re
from pathlib import Path

import pytest

from tracemelon.queries.catalog import load_rules
from tracemelon.queries.database import sql_file

each_rule = pytest.mark.parametrize("rule", load_rules(), ids=lambda rule: rule.name)


@each_rule
def test_says_what_it_flags_why_and_what_to_do(rule):
    assert all(sentence.endswith(".") for sentence in (rule.flags, rule.why, rule.advice))
    assert rule.severity in ("high", "medium", "low")


@each_rule
def test_needs_only_what_a_session_can_lack(rule):
    assert set(rule.needs) <= set(re.findall(r"'(\w+)'", sql_file("judgement/layers/coverage")))


@each_rule
def test_has_tests_of_its_own(rule):
    assert Path(__file__).with_name(f"test_{rule.name}.py").exists()


@each_rule
def test_the_manual_describes_it_as_its_header_does(rule):
    manual = (Path(__file__).parents[2] / "docs" / "verdicts.md").read_text(encoding="utf-8")
    row = f"| `{rule.name}` | {rule.severity} | {rule.flags} | {rule.advice} |"
    assert row in manual, f"docs/verdicts.md needs this row:\n{row}"


def test_only_wrong_answers_dropped_calls_and_budget_stops_fail_a_run():
    failing = {rule.name for rule in load_rules() if rule.fails_the_run}
    assert failing == {"stale_value", "unsupported_value", "false_success", "unanswered_call", "budget_exhausted"}
