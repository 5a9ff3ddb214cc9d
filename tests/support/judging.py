"""The `story` fixture, which judges stories through a real store.

An ingest costs about a second however little it loads, so tests share one per policy. Every test that takes `story` is
first rehearsed up to its call of `story.judge()`; then it runs for real, and that call returns its rows. Such a test
must tell the same story both times, judge once, and take no other fixture (parameters are fine).
"""

from collections import defaultdict
from contextlib import closing, suppress
from functools import cache
from types import SimpleNamespace

import pytest

from support.story import Story, write_dump
from tracemelon.ingest.loading import load, sources_in
from tracemelon.ingest.store.local import LocalStore
from tracemelon.queries.judgement.tables import RESULT_TABLES

_ORDER = {
    "sessions": "start_time",
    "runs": "start_time",
    "model_calls": "start_time",
    "tool_calls": "position",
    "approvals": "asked_time",
}


class Judged(SimpleNamespace):
    """Some sessions' rows, as one list per table."""

    @property
    def session(self):
        [session] = self.sessions
        return session

    @property
    def call(self):
        [call] = self.tool_calls
        return call

    @property
    def verdict(self):
        return self.session.verdict

    @property
    def outcomes(self):
        return [call.outcome for call in self.tool_calls]

    @property
    def rules(self):
        return sorted(finding.rule for finding in self.findings if not finding.muted)

    def fired(self, rule):
        """The spans that the rule fired on."""
        return [finding.span_id for finding in self.findings if finding.rule == rule]

    def finding(self, rule):
        [finding] = [finding for finding in self.findings if finding.rule == rule]
        return finding

    def budget(self, name):
        [budget] = [budget for budget in self.budgets if budget.budget == name]
        return budget


def ingest(store, *paths):
    assert load(store, sources_in(paths)).problems == []


def judged_by_service(store):
    pairs = store.query("SELECT session_id, service FROM spans UNION SELECT session_id, service FROM logs").to_pylist()
    services = {pair["session_id"]: pair["service"] for pair in pairs}
    tables = [*RESULT_TABLES, "unchecked"]
    judged = defaultdict(lambda: Judged(**{table: [] for table in tables}))
    for table in tables:
        for row in store.query(f"FROM {table} ORDER BY {_ORDER.get(table, 'ALL')}").to_pylist():
            service = services[row["session_id"]] if row["session_id"] else row["service"]
            getattr(judged[service], table).append(SimpleNamespace(**row))
    return judged


class _Told(Exception):
    pass


def _rehearse(tests):
    stories = defaultdict(list)

    def collect(story, policy):
        stories[policy].append(story)
        raise _Told

    for test in tests:
        with suppress(Exception):  # a mistake in a story fails its own test, when that runs for real
            test.function(story=Story(test.nodeid, collect), **(test.callspec.params if "[" in test.name else {}))
    return stories


@pytest.fixture(scope="session")
def judge_story(request, tmp_path_factory):
    stories = _rehearse(test for test in request.session.items if "story" in getattr(test, "fixturenames", ()))

    @cache
    def judged_under(policy):
        folder = tmp_path_factory.mktemp("stories")
        spans = [span for story in stories[policy] for span in story.spans()]
        logs = [log for story in stories[policy] for log in story.logs()]
        with closing(LocalStore(folder / "store.duckdb")) as store:
            if policy:
                store.apply_policy(policy)
            ingest(store, write_dump(folder / "dump", spans, logs))
            return judged_by_service(store)

    return lambda story, policy: judged_under(policy)[story.name]


@pytest.fixture
def story(request, judge_story):
    return Story(request.node.nodeid, judge_story)
