import pytest

from support.policies import SHOP

ROLES = """
[tools.lookup]
roles = ["*"]
[tools.get_salary]
roles = ["hr", "admin"]
"""


@pytest.mark.parametrize(
    ("tool", "roles", "fires"),
    [
        ("get_salary", ["employee"], True),
        ("unlisted", ["admin"], True),
        ("get_salary", ["employee", "hr"], False),
        ("get_salary", "employee, hr", False),
        ("get_salary", '["hr"]', False),
        ("lookup", ["guest"], False),
    ],
)
def test_flags_only_roles_that_the_policy_leaves_out(story, tool, roles, fires):
    story.user(attributes={"user.roles": roles})
    call = story.call(tool)
    story.answer()
    judged = story.judge(ROLES)
    assert (judged.fired("permission_violation"), judged.verdict) == ([call.span_id] * fires, "healthy")


def test_ignores_a_call_that_the_harness_denied(story):
    story.user(attributes={"user.roles": ["employee"]})
    story.call("get_salary", status="denied")
    assert story.judge(ROLES).rules == []


def test_says_when_the_users_role_is_unknown(story):
    story.call("get_salary")
    judged = story.judge(ROLES)
    assert judged.rules == []
    assert "permission_violation" in [row.rule for row in judged.unchecked]


def test_ignores_everything_until_the_policy_names_roles(story):
    story.user(attributes={"user.roles": ["guest"]})
    story.call("get_salary")
    assert story.judge(SHOP).rules == []
