"""The vocabulary of names.toml, as look-up tables."""

import re
import tomllib
from importlib.resources import files
from typing import Any

NAMES: dict[str, Any] = tomllib.loads(files(__package__).joinpath("names.toml").read_text(encoding="utf-8"))
_WORDS = NAMES["words"]


def _meanings(words_by_meaning: dict[str, list[str]]) -> dict[str, str]:
    return {word: meaning for meaning, words in words_by_meaning.items() for word in words}


ROLES = _meanings(NAMES["roles"])
FINISH_REASONS = _meanings(_WORDS["finish"])
CONTRACT_STATUSES = _meanings(_WORDS["contract"])
SPEAKERS = _meanings(_WORDS["speakers"])
PART_KINDS = _meanings(_WORDS["parts"])
DECISIONS = _meanings(_WORDS["decisions"])
APPROVER_TYPES = _meanings(_WORDS["approvers"])
SCOPES = _meanings(_WORDS["scopes"])

NO_SESSION = frozenset(NAMES["session"]["placeholders"])
UNRECORDED = frozenset(_WORDS["unrecorded"])
BLANK_WHEN_OFF = frozenset(_WORDS["blank_when_off"])
JSON_ENCODED_PREFIXES = tuple(_WORDS["json_encoded_prefixes"])
FAILED_STATUSES = frozenset(_WORDS["failed_status"])
ANSWER_TOOLS = frozenset(_WORDS["answer_tools"])
ANSWER_WITH_RESULTS = frozenset(_WORDS["answer_with_results"])
NOT_CALLS = frozenset(_WORDS["not_calls"])
NOT_MODEL_CALLS = tuple(_WORDS["not_model_calls"])
HANDOFF_TOOL = re.compile(_WORDS["handoff_tools"])
HANDOFF_TARGET = re.compile(_WORDS["handoff_targets"])
CONTROL_FLOW = re.compile(_WORDS["control_flow"])
TOOL_METHOD = re.compile(_WORDS["tool_methods"])
WRAPPED_QUESTION = re.compile("|".join(_WORDS["wrapped_questions"]), re.DOTALL)
OBJECT_REPR = re.compile(_WORDS["object_repr"])
TEXT_KEYS: dict[str, list[str]] = _WORDS["text_keys"]
LIMIT_NOTICES = tuple(NAMES["closing"]["notices"])
CLOSING_PHRASES = tuple(NAMES["closing"]["phrases"])
