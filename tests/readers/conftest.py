import pytest

from tracemelon.ingest.readers import Problem, part, read, split


@pytest.fixture(scope="session")
def load(tmp_path_factory):
    """Reads bytes as a file called "dump", and gives its spans and the text of its problems."""
    folder = tmp_path_factory.mktemp("dumps")

    def load(data):
        (folder / "dump").unlink(missing_ok=True)
        (folder / "dump").write_bytes(data)
        spans, problems = [], []
        for piece in split(folder / "dump", folder / "scratch", "dump"):
            for item in [piece] if isinstance(piece, Problem) else read(piece):
                if isinstance(item, Problem):
                    problems.append(str(item))
                else:
                    spans += item
        for file in folder.glob("scratch/*"):
            file.unlink()
        return spans, problems

    return load


@pytest.fixture
def small_parts(monkeypatch):
    """Makes a few kilobytes behave as a large file does."""
    monkeypatch.setattr(part, "PART_BYTES", 4000)
