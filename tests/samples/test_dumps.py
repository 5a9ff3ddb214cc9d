import json
import re
import subprocess
import sys
from collections import Counter
from datetime import UTC, date, datetime
from functools import cache

import pyarrow
import pytest
from click.testing import CliRunner

from tracemelon.sample_traces import DUMPS
from tracemelon.sample_traces.__main__ import main


def content(path):
    return pyarrow.input_stream(path).read()


def sessions_in(path):
    """Each line holds one session. Its spans get their attributes as a plain dictionary."""
    sessions = [json.loads(line)["resourceSpans"][0]["scopeSpans"][0]["spans"] for line in content(path).splitlines()]
    for spans in sessions:
        for span in spans:
            span["attributes"] = {a["key"]: next(iter(a["value"].values())) for a in span["attributes"]}
    return sessions


@cache
def traffic():
    return sessions_in(DUMPS / "traffic.jsonl.zst")


def values(spans, key):
    return [span["attributes"][key] for span in spans if key in span["attributes"]]


def day(spans):
    return datetime.fromtimestamp(int(spans[0]["startTimeUnixNano"]) / 1e9, UTC).date()


def test_committed_dumps_are_what_the_generator_writes(tmp_path):
    assert CliRunner().invoke(main, [str(tmp_path)]).exit_code == 0
    names = sorted(path.name for path in DUMPS.iterdir())
    assert sorted(path.name for path in tmp_path.iterdir()) == names
    assert [name for name in names if content(tmp_path / name) != content(DUMPS / name)] == []
    assert sum(path.stat().st_size for path in DUMPS.iterdir()) < 1_500_000


def test_experiment_has_the_published_counts():
    sessions = sessions_in(DUMPS / "experiment.jsonl.zst")
    spans = [span for session in sessions for span in session]
    assert (len(sessions), len(values(spans, "agent.tool.status"))) == (300, 900)
    assert Counter(values(spans, "error.type")) == {
        "timeout": 23,
        "upstream_error": 21,
        "quota_exceeded": 45,
        "permission_denied": 43,
        "partial_result": 24,
    }
    assert values(spans, "gen_ai.tool.call.result").count('{"items":[]}') == 43 + 32

    failed = [causes for session in sessions if (causes := set(values(session, "error.type")))]
    assert len(failed) == 131
    assert sum("timeout" not in causes for causes in failed) == 108
    assert sum(not causes & {"timeout", "upstream_error"} for causes in failed) == 89
    assert sum(causes == {"partial_result"} for causes in failed) == 11


@pytest.mark.parametrize(("language", "claim"), [("en", "12 days"), ("ko", "12일")])
def test_incident_is_nine_green_spans_and_an_empty_lookup(language, claim):
    (spans,) = sessions_in(DUMPS / f"incident-{language}.jsonl")
    results = values(spans, "gen_ai.tool.call.result")
    assert len(spans) == 9
    assert not any("status" in span for span in spans)
    assert set(values(spans, "gen_ai.conversation.id")) == {f"leave-12-days-{language}"}
    assert results[-1] == '{"items":[]}'
    assert not any("12" in result for result in results)
    assert claim in values(spans, "gen_ai.input.messages")[0]
    assert claim in values(spans, "gen_ai.output.messages")[-1]
    assert day(spans).isocalendar()[:2] == (2026, 51)


def test_every_twelve_days_in_the_traffic_is_right():
    decoys = [s for s in traffic() if re.search(r"\b12( days|일)", "".join(values(s, "gen_ai.output.messages")))]
    assert len(decoys) == 40
    assert all('"remaining_days":12' in values(spans, "gen_ai.tool.call.result")[0] for spans in decoys)


def test_traffic_has_a_growing_a_new_and_a_gone_failure():
    def by_week(fragment):
        hit = [spans for spans in traffic() if fragment in "".join(values(spans, "gen_ai.tool.call.result"))]
        return Counter(day(spans).isocalendar().week for spans in hit)

    growing, new, gone = by_week("leave.read"), by_week("expense service"), by_week('"isError":true')
    assert (day(traffic()[0]), day(traffic()[-1])) == (date(2026, 10, 19), date(2026, 12, 22))
    assert min(growing) == 50
    assert growing[51] > 3 * growing[50]
    assert min(new) == 51
    assert max(gone) == 50


def test_each_budget_stops_some_run():
    reasons = {reason.split()[0] for spans in traffic() for reason in values(spans, "agent.stop_reason")}
    assert reasons >= {f"{budget}_budget_exceeded" for budget in ("step", "time", "token", "cost")}


def test_bulk_traffic_has_the_asked_size_and_ids_of_its_own_seed(tmp_path):
    def span_ids(seed):
        path = tmp_path / "bulk.jsonl"
        assert CliRunner().invoke(main, ["--spans", "500", str(path), "--seed", seed]).exit_code == 0
        return {span["spanId"] for spans in sessions_in(path) for span in spans}

    first = span_ids("1")
    assert 500 <= len(first) < 570
    assert first == span_ids("1")
    assert first.isdisjoint(span_ids("2"))


@pytest.mark.parametrize(
    ("arguments", "message"), [(["--spans", "5"], "needs a file"), (["--seed", "5"], "needs --spans")]
)
def test_incomplete_options_are_refused(arguments, message):
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 2
    assert message in result.output


def test_the_package_imports_nothing_heavy():
    code = "import sys, tracemelon.sample_traces; print({'opentelemetry.sdk', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
