import re
from pathlib import Path

import msgspec
import pytest

from tracemelon.queries.policy.model import RISK_CLASSES, Policy, Section
from tracemelon.queries.policy.parse import parse_policy

MANUAL = (Path(__file__).parents[2] / "docs" / "policy.md").read_text(encoding="utf-8")


def test_the_examples_make_one_valid_policy():
    policy = parse_policy("\n".join(re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)))
    assert policy.tool("search_cases").roles == ("*",)
    assert policy.tool("send_draft").roles == ("legal_reviewer", "admin")
    assert policy.report != Policy().report


@pytest.mark.parametrize("section", Section.__subclasses__())
def test_every_key_is_documented(section):
    keys = [field.name for field in msgspec.structs.fields(section)]
    assert [key for key in keys if not re.search(rf"[`\[\n]{key}\b", MANUAL)] == []


def test_every_risk_class_is_documented():
    assert [name for name in RISK_CLASSES if f"`{name}`" not in MANUAL] == []
