"""List prices per million tokens: the policy's own, else those bundled with genai-prices. Nothing is downloaded."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import pairwise
from typing import Any

import msgspec

from tracemelon.queries.policy.model import Policy

_NO_LIMIT = 2**62
_EPOCH = datetime.fromtimestamp(0, UTC)


class Rate(msgspec.Struct):
    """What a call in that hour costs, when its input lies in that range."""

    model: str
    provider: str
    hour: int
    above_tokens: int
    up_to_tokens: int
    input: float
    output: float
    cache_read: float
    cache_write: float


def rates(policy: Policy, model: str, provider: str, hour: int) -> Iterator[Rate]:
    """Nothing for a model whose price is unknown."""
    matching = [pattern for pattern in policy.prices if pattern == model or fnmatchcase(model, pattern)]
    if matching:
        price = policy.prices[max(matching, key=lambda pattern: (pattern == model, len(pattern)))]
        cached = price.input if price.cached_input is None else price.cached_input
        yield Rate(model, provider, hour, -1, _NO_LIMIT, price.input, price.output, cached, price.input)
    elif listed := _listed_model(model, provider):
        prices = listed.get_prices(_EPOCH + timedelta(hours=hour))
        units = [getattr(prices, f"{unit}_mtok", None) for unit in ("input", "output", "cache_read", "cache_write")]
        starts = {tier.start for unit in units for tier in getattr(unit, "tiers", ())}
        for above, up_to in pairwise([-1, *sorted(starts), _NO_LIMIT]):
            fresh, output = _price(units[0], above, 0), _price(units[1], above, 0)
            cache_read, cache_write = _price(units[2], above, fresh), _price(units[3], above, fresh)
            yield Rate(model, provider, hour, above, up_to, fresh, output, cache_read, cache_write)


def _price(unit: Any, above_tokens: int, otherwise: float) -> float:
    if unit is None:
        return otherwise
    reached = [tier.price for tier in getattr(unit, "tiers", ()) if tier.start <= above_tokens]
    return float(reached[-1] if reached else getattr(unit, "base", unit))


@lru_cache(maxsize=1024)
def _listed_model(model: str, provider: str) -> Any:
    from genai_prices.data_snapshot import get_snapshot  # takes 0.4 s, and many traces carry their own cost

    routed_to, _, name = model.rpartition("/")
    guesses = [(model, provider), (name, routed_to), (model, provider.partition(".")[0]), (name, ""), (model, "aws")]
    for model_name, provider_id in guesses:
        try:
            return get_snapshot().find_provider_model(model_name.lower(), None, provider_id.lower() or None, None)[1]
        except LookupError:
            continue
    return None
