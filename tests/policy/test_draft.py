import re

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracemelon.queries.policy.draft import SeenTool, draft_policy, suggested_risk_class
from tracemelon.queries.policy.model import Policy, ToolPolicy
from tracemelon.queries.policy.parse import parse_policy


def uncommented(draft):
    return re.sub(r'^# (?=\[|[\w".]+ = )', "", draft, flags=re.MULTILINE)


@pytest.mark.parametrize(
    ("name", "risk_class"),
    [
        ("search_cases", "read_only"),
        ("get_refund_status", "read_only"),
        ("getPayslip", "read_private_data"),
        ("send_email_draft", "draft_external"),
        ("update_ticket", "internal_write"),
        ("send_draft", "external_write"),
        ("issue_refund", "financial"),
        ("mcp__db__drop_table", "destructive"),
        ("find_and_delete", "destructive"),
        ("reset_password", "privileged"),
        ("execute_anything", "privileged"),
        ("frobnicate", None),
    ],
)
def test_suggests_a_class_from_the_name(name, risk_class):
    assert suggested_risk_class(name) == risk_class


def test_tells_a_suggestion_from_a_recorded_class():
    draft = draft_policy([SeenTool("get_case", 1200, 3, None), SeenTool("list_keys", 1, 0, "privileged")])
    assert '# 1,200 calls, 3 empty.\n# [tools."get_case"]\n# risk_class = "read_only"  # a suggestion' in draft
    assert '# risk_class = "privileged"  # recorded in the traces' in draft


def test_shows_every_section_and_key_in_a_form_that_parses():
    policy = parse_policy(uncommented(draft_policy([])))
    for section, default in ((policy, Policy()), (policy.tools["example_*"], ToolPolicy())):
        for key, value in msgspec.structs.asdict(section).items():
            assert value != getattr(default, key), key


def test_a_wildcard_in_a_name_covers_no_other_tool():
    policy = parse_policy(uncommented(draft_policy([SeenTool("get_*", 1, 0, None)])))
    assert policy.tool("get_*").risk_class == "read_only"
    assert policy.tool("get_and_delete").risk_class is None


names = st.text(st.characters() | st.sampled_from("\"'\\\n\r[]*?#\x7f\x00\u2028"), max_size=12)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(names, st.none() | names)
def test_an_unedited_draft_changes_nothing_whatever_the_names(name, recorded):
    assert parse_policy(draft_policy([SeenTool(name, 2, 1, recorded)]).encode()) == Policy()


@settings(derandomize=True, deadline=None, max_examples=60)
@given(names.filter(lambda name: not re.search("[\ud800-\udfff]", name)))
def test_an_uncommented_entry_names_its_tool(name):
    policy = parse_policy(uncommented(draft_policy([SeenTool(name, 2, 0, "financial")])))
    assert policy.tool(name).risk_class == "financial"
