import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracemelon.queries.errors import UserError
from tracemelon.queries.policy.model import Budgets, Mute, Policy, Price, Report, ToolPolicy
from tracemelon.queries.policy.parse import MAX_POLICY_CHARACTERS, parse_policy

EVERY_SECTION = """\
[budgets]
steps = 25
cost_usd = 0.5

[tools."search_*"]
risk_class = "read_only"
roles = ["*"]
failure_patterns = ['^오류']

[[mute]]
rule = "tool_loop"
tool = "poll_*"

[aliases]
"acme.outcome" = "agent.tool.status"
"acme.model" = "gen_ai.request.model"

[prices."llama-3.1"]
input = 0
output = 0.6

[report]
time_zone = "Asia/Seoul"
"""


def refusal(source):
    with pytest.raises(UserError) as caught:
        parse_policy(source, "team.toml")
    return str(caught.value)


def test_reads_every_section():
    assert parse_policy(EVERY_SECTION) == Policy(
        budgets=Budgets(steps=25, cost_usd=0.5),
        tools={"search_*": ToolPolicy(risk_class="read_only", roles=("*",), failure_patterns=("^오류",))},
        mute=(Mute(rule="tool_loop", tool="poll_*"),),
        aliases={"acme.outcome": "agent.tool.status", "acme.model": "gen_ai.request.model"},
        prices={"llama-3.1": Price(input=0, output=0.6)},
        report=Report(time_zone="Asia/Seoul"),
    )


@pytest.mark.parametrize("source", ["", b"", "# nothing yet\n", "\ufeff"])
def test_an_empty_file_is_the_default_policy(source):
    assert parse_policy(source) == Policy()


def test_a_file_from_windows_reads_the_same():
    assert parse_policy(EVERY_SECTION.replace("\n", "\r\n").encode("utf-8-sig")) == parse_policy(EVERY_SECTION)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("right", "wrong", "line", "message"),
    [
        ("[budgets]", "[budget]", 1, 'unknown section "budget". Did you mean "budgets"?'),
        ("steps", "step", 2, 'unknown key "step". Did you mean "steps"?'),
        ("steps", "colour", 2, 'unknown key "colour". Choose from: steps, seconds, tokens_per_turn, cost_usd.'),
        ("= 25", '= "25"', 2, 'budgets.steps must be a finite number above 0, not "25".'),
        ("= 25", "= true", 2, "budgets.steps must be a finite number above 0, not true."),
        ("= 25", "= -1", 2, "budgets.steps must be a finite number above 0, not -1."),
        ("= 25", "= inf", 2, "budgets.steps must be a finite number above 0, not inf."),
        ("= 25", "= nan", 2, "budgets.steps must be a finite number above 0, not nan."),
        ("= 25", "= 0", 2, "budgets.steps must be a finite number above 0. Leave it out for no limit."),
        ("= 25", "= ", 2, "this is not valid TOML: Invalid value."),
        ("read_only", "ReadOnly", 6, 'unknown risk_class "ReadOnly". Did you mean "read_only"?'),
        ('["*"]', '"admin"', 7, 'tools."search_*".roles must be a list in square brackets, not "admin".'),
        ("^오류", "(", 8, '"(" is not a valid regular expression: missing ), unterminated subpattern at position 0.'),
        ("^오류", "", 8, "an empty pattern would match every result."),
        ('"search_*"', "crm.search", 5, 'a name with a dot in it needs quotes, as in [tools."crm.search"].'),
        ("[[mute]]", "[mute]", 10, "mute must be written [[mute]], with double brackets, not a table."),
        ("tool_loop", "tool_loops", 11, 'unknown rule "tool_loops". Did you mean "tool_loop"?'),
        ("tool.status", "tool.state", 15, 'unknown attribute "agent.tool.state". Did you mean "agent.tool.status"?'),
        ('"acme.outcome"', "acme.outcome", 15, 'a name with a dot in it needs quotes, as in "acme.outcome".'),
        ("output = 0.6", "", 18, 'prices."llama-3.1" needs the key output.'),
        ("Asia/Seoul", "Seoul", 23, 'unknown time zone "Seoul". Did you mean "Asia/Seoul"?'),
    ],
)
def test_refuses_a_mistake_with_its_line(right, wrong, line, message, newline):
    source = EVERY_SECTION.replace(right, wrong).replace("\n", newline)
    assert refusal(source) == f"team.toml, line {line}: {message}"


def test_the_line_is_not_misled_by_the_same_words_elsewhere():
    source = '''\
# role = [
[tools.a]
roles = [
  "role",  # ]
]
draft_tool = """
[tools.b]
role = 1"""
[tools.b]
role = []'''
    assert refusal(source).startswith("team.toml, line 10: ")


def test_names_the_line_of_a_later_entry_in_a_list_of_tables():
    assert refusal('[[mute]]\nrule = "tool_loop"\n\n[[mute]]\ntool = "a"\n').startswith("team.toml, line 4: ")


def test_refuses_other_encodings():
    source = "[budgets]\n# 예산\n".encode("cp949")
    assert refusal(source) == "team.toml, line 2: this is not UTF-8 text. Save the file as UTF-8."


def test_refuses_what_is_too_large_or_too_deep():
    assert "too large" in refusal(b"#" * (MAX_POLICY_CHARACTERS + 1))
    assert "nested too deeply" in refusal("a = " + "[" * 5000)


def test_a_message_carries_no_control_characters():
    assert refusal('"\\u001b[2J" = 1').isprintable()


@settings(derandomize=True, deadline=None)
@given(st.integers(0, len(EVERY_SECTION)), st.integers(0, 6), st.text("[]{}\"'=.,#\n 1a\\", max_size=3))
def test_any_edit_gives_a_policy_or_a_line(start, length, inserted):
    try:
        assert isinstance(parse_policy(EVERY_SECTION[:start] + inserted + EVERY_SECTION[start + length :]), Policy)
    except UserError as error:
        assert str(error).startswith("policy, line ")
