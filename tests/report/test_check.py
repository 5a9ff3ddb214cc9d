from contextlib import closing
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from support.story import Script, Story, write_dump
from tracemelon.cli.gate_output import gate_lines, junit_xml
from tracemelon.cli.main import tracemelon
from tracemelon.ingest.loading import load, sources_in
from tracemelon.ingest.store.local import LocalStore
from tracemelon.queries.errors import UserError
from tracemelon.queries.report.gate import parse_conditions, run_gate

POLICY = '[tools.refund]\nrisk_class = "financial"\n[[mute]]\nrule = "unanswered_call"\n'
AWKWARD = 'a]]></failure>&"\x00\x1b[2J\ufffe\n::error::휴가'


def session(name, tool="lookup", is_dropped=False, **result):
    story = Story(name)
    call = story.ask(tool)
    if is_dropped:
        story.call("other")
    else:
        story.run(call, **result)
    story.answer()
    story.end()
    return story.spans()


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """Five sessions, of which one is all green yet failed."""
    folder = tmp_path_factory.mktemp("gate")
    spans = [
        *session("fine"),
        *session(AWKWARD, returns={"error": f"Bearer abcdefghij0123456789xyz is denied {AWKWARD}"}),
        *session("empty", returns=[]),
        *session("unasked", "refund"),
        *session("muted", is_dropped=True),
    ]
    with closing(LocalStore(folder / "store.duckdb")) as store:
        store.apply_policy(POLICY)
        load(store, sources_in([write_dump(folder / "dump", spans)]))
        yield store


def gate(store, *options):
    return run_gate(store, parse_conditions(options))


def check(*arguments):
    return CliRunner().invoke(tracemelon, ["check", *map(str, arguments)])


@pytest.mark.parametrize(
    ("option", "passes"),
    [
        ("erroring", True),
        ("silent_failure", False),
        ("silent_failure=20%", True),
        ("silent_failure=19.9%", False),
        ("failed=1", True),
        ("failed", False),
        ("erroring, unverified", False),
        ("approvals", False),
        ("missing_approval", False),
        ("self_approval", True),
        ("unanswered_call", True),
    ],
)
def test_conditions(store, option, passes):
    assert gate(store, option).passed == passes


def test_the_default_gate_fails_on_failures_and_violations_but_not_on_muted_findings(store):
    assert {outcome.condition.name: list(outcome.reasons) for outcome in gate(store).outcomes} == {
        "silent_failure": [AWKWARD],
        "erroring": [],
        "approvals": ["unasked"],
    }


@pytest.mark.parametrize("option", ["", "healthy", "eroring", "erroring=", "erroring=0.05", "erroring=101%", "loop=-1"])
def test_refuses_a_bad_condition(option):
    with pytest.raises(UserError, match="--fail-on"):
        parse_conditions([option])


def test_the_log_says_what_failed_and_what_was_not_checked(store):
    lines = list(gate_lines(gate(store)))
    assert lines[0] == "FAIL  All green, yet failed: 1 of 5 sessions (20.0%)"
    assert "lookup failed behind a green span" in lines[1]
    assert not {"\n", "\x1b", "\x00"} & set(lines[1])
    assert "abcdefghij0123456789xyz" not in lines[1]
    assert any(line.startswith("note  Tools without a risk class") for line in lines)
    assert lines[-1] == "note  1 finding muted by the policy."


def test_junit_is_well_formed_and_fails_only_what_is_not_tolerated(store):
    [suite] = ElementTree.fromstring(junit_xml(gate(store, "silent_failure,approvals=1"), [AWKWARD]))
    assert [suite.get(name) for name in ("tests", "failures", "errors")] == ["6", "1", "1"]
    assert suite.find("*[failure]").get("name").endswith("휴가")
    assert suite.find("*[system-out]").get("name") == "unasked"


def test_the_policy_decides_and_the_users_store_is_left_alone(tmp_path):
    dump, store = write_dump(tmp_path / "dump", session("unasked", "refund")), tmp_path / "mine.duckdb"
    store.write_text("not even a store")
    (tmp_path / "policy.toml").write_text(POLICY)
    passed, failed = check(dump, "--db", store), check(dump, "--policy", tmp_path / "policy.toml", "--db", store)
    assert (passed.exit_code, failed.exit_code) == (0, 1)
    assert "- unasked: " in failed.stdout
    assert store.read_text() == "not even a store"


@pytest.mark.parametrize("content", [None, "", "not a trace", '{"resourceSpans": []}'])
def test_bad_input_never_passes_even_beside_good_input(tmp_path, content):
    dump, bad = write_dump(tmp_path / "dump", session("fine")), tmp_path / "bad.json"
    if content is not None:
        bad.write_text(content)
    result = check(dump, bad, "--junit", tmp_path / "out" / "gate.xml")
    assert (result.exit_code, "bad.json" in result.stderr, "passed" in result.stdout) == (2, True, False)
    assert ElementTree.parse(tmp_path / "out" / "gate.xml").getroot().get("errors") == "1"


def test_spans_that_make_no_session_never_pass(tmp_path):
    script = Script("web")
    script.request(200)
    result = check(write_dump(tmp_path, script.spans()))
    assert (result.exit_code, "no session to judge" in result.stderr) == (2, True)


def test_a_bad_policy_or_condition_is_exit_2(tmp_path):
    (policy := tmp_path / "policy.toml").write_text("[budgets]\nstep = 3\n")
    options = [("--policy", policy), ("--policy", tmp_path / "none.toml"), ("--fail-on", "eroring")]
    assert [check(tmp_path, *option).exit_code for option in options] == [2, 2, 2]
