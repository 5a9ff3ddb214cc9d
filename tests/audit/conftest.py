from contextlib import closing

import pytest

from support.audit_stories import POLICY, STORIES
from support.story import Story, write_dump
from tracemelon.ingest.loading import load, sources_in
from tracemelon.ingest.store.local import LocalStore


@pytest.fixture(scope="session")
def told(tmp_path_factory):
    """A store of the stories. Each is a session and a service of its own name."""
    folder, spans = tmp_path_factory.mktemp("audit"), []
    for name, tell in STORIES.items():
        tell(story := Story(name))
        story.end()
        spans += story.spans()
    with closing(LocalStore(folder / "store.duckdb")) as store:
        store.apply_policy(POLICY)
        assert load(store, sources_in([write_dump(folder / "dump", spans)])).problems == []
        yield store
