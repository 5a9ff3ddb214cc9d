"""Arguments and results of tool calls, as the ledger compares and shows them."""

from functools import lru_cache
from typing import Any

import msgspec
from xxhash import xxh3_64_intdigest

from tracemelon.queries.normal_form.model import Mention, Result
from tracemelon.queries.normal_form.values import as_text, decoded
from tracemelon.queries.policy.model import Policy
from tracemelon.queries.prose import approval_claim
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
    """Reads results, and spares the model call that is handed one from reading it again."""

    def __init__(self, policy: Policy) -> None:
        self._tool_policy = lru_cache(maxsize=4096)(policy.tool)
        self._returned: dict[tuple[str, str | None], tuple[tuple[Any, Any], Result]] = {}

    def read(self, value: Any, tool: str | None) -> Result:
        reading = read_result(value, self._tool_policy(tool or ""))
        return Result(
            state=reading.state,
            text=reading.text[:SHOWN_CHARACTERS],
            digest=digest(reading.text.encode()),
            characters=len(reading.text),
            has_data=reading.has_data,
            vouched=reading.vouched or None,
            evidence=reading.evidence,
            error_code=reading.error_code,
            cause=reading.cause,
            template=_template_of(reading.evidence or "") if reading.state in ("error", "partial") else None,
            approval_claim=approval_claim(reading.text),
        )

    def read_returned(self, value: Any, trace_id: str, mention: Mention) -> Result:
        spellings = value, decoded(value)
        result = self.read(spellings[1], mention.tool)
        if mention.call_id:
            self._returned[trace_id, mention.call_id] = spellings, result
        return result

    def read_handed(self, value: Any, trace_id: str, mention: Mention) -> Result | None:
        spellings, result = self._returned.pop((trace_id, mention.call_id), ((), None))
        if value in spellings:
            return result
        return None if value is None else self.read(value, mention.tool)


_template_of = lru_cache(maxsize=4096)(template_of)
