"""Arguments and results of tool calls, as the ledger compares and shows them."""

from functools import lru_cache
from typing import Any

import msgspec
from xxhash import xxh3_64_intdigest

from tracemelon.queries.normal_form.model import Mention, Result
from tracemelon.queries.normal_form.values import as_text, decoded
from tracemelon.queries.policy.model import Policy
from tracemelon.queries.prose import approval_claim, numbers_of_result
from tracemelon.queries.results import read_result, template_of

SHOWN_CHARACTERS = 4000

_encode_sorted = msgspec.json.Encoder(order="sorted").encode
_decode_whole_floats_as_ints = msgspec.json.Decoder(
    float_hook=lambda text: int(number) if (number := float(text)).is_integer() else number
).decode


def digest(text: bytes) -> int:
    return xxh3_64_intdigest(text) >> 1  # fits SQL's BIGINT


def with_arguments(mention: Mention, arguments: Any) -> Mention:
    """Equal arguments get equal digests, whatever their key order, spacing or spelling of 40.0."""
    if arguments is None:
        return mention
    value = _without_envelope(decoded(arguments))
    canonical = _encode_sorted(value)
    if b".0" in canonical:
        canonical = _encode_sorted(_decode_whole_floats_as_ints(canonical))
    mention.arguments = canonical.decode()[:SHOWN_CHARACTERS]
    mention.arguments_digest = digest(canonical)
    mention.argument_numbers = numbers_of_result(value)[0] or None
    return mention


def _without_envelope(value: Any) -> Any:
    """Decorators record a call's tags and step numbers beside its arguments, so that no two calls look alike."""
    if type(value) is dict:
        if "input_str" in value:
            return value.get("inputs") or decoded(value["input_str"])
        if "kwargs" in value and "args" in value:
            return (
                [*value["args"], value["kwargs"]] if value["args"] and type(value["args"]) is list else value["kwargs"]
            )
    return value


def delivered_answer(arguments: Any) -> str | None:
    """The text that a tool such as final_answer was given."""
    value = _without_envelope(decoded(arguments))
    if type(value) is list and value:
        value = value[0]
    return as_text(next(iter(value.values())) if type(value) is dict and len(value) == 1 else value)


class ResultReader:
    """Reads each result once, although its tool span and every later model call repeat it."""

    _REMEMBERED = 2048

    def __init__(self, policy: Policy) -> None:
        self._tool_policy = lru_cache(maxsize=4096)(policy.tool)
        self._by_call: dict[tuple[str | None, str | None], tuple[Any, Any, Result]] = {}

    def read(self, value: Any, tool: str | None, call_id: str | None) -> Result:
        known = self._by_call.get((tool, call_id))
        if known and value in known[:2]:
            return known[2]
        reading = read_result(value, self._tool_policy(tool or ""))
        stated, computed = numbers_of_result(reading.value)
        is_failure = reading.state in ("error", "partial")
        result = Result(
            state=reading.state,
            text=reading.text[:SHOWN_CHARACTERS],
            digest=digest(reading.text.encode()),
            characters=len(reading.text),
            has_data=reading.has_data,
            vouched=reading.vouched or None,
            evidence=reading.evidence,
            error_code=reading.error_code,
            cause=reading.cause,
            template=template_of(reading.evidence or "") if is_failure else None,
            approval_claim=approval_claim(reading.text),
            stated_numbers=stated or None,
            computed_numbers=computed or None,
        )
        if len(self._by_call) >= self._REMEMBERED:
            self._by_call.clear()
        self._by_call[tool, call_id] = (value, decoded(value), result)
        return result
