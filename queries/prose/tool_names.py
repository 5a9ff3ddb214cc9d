"""What a tool does, as far as its name says."""

from functools import lru_cache
from itertools import groupby, pairwise

from tracemelon.queries.prose.vocabulary import vocabulary, words_of_name

_LONGEST_NAME = 200


def actions_of_tool(name: str) -> list[str]:
    """The families of action that the tool performs, the most telling first. None for a lookup."""
    return list(_actions(name[-_LONGEST_NAME:]))


def is_lookup(name: str) -> bool:
    """False also when the name does not say."""
    names = vocabulary("tools")
    return not actions_of_tool(name) and any(word in names["lookups"] + names["facts"] for word in _own_words(name))


def _own_words(name: str) -> list[str]:
    return words_of_name(name.split("__", 2)[-1] if name.startswith("mcp__") else name)


@lru_cache(maxsize=4096)
def _actions(name: str) -> tuple[str, ...]:
    steps = groupby(_own_words(name), key=lambda word: word in ("and", "or"))
    return tuple(dict.fromkeys(action for _, words in steps for action in _actions_of_step(list(words))))


def _actions_of_step(words: list[str]) -> list[str]:
    names = vocabulary("tools")
    verbs, nouns = names["verbs"], names["nouns"]
    deciding = [word for word in words if word in verbs or word in names["lookups"]]
    verb = min(deciding, key=lambda word: word in names["verbs_that_are_nouns"], default=None)
    if verb in names["lookups"] or (verb in names["verbs_that_are_nouns"] and words[-1] in names["facts"]):
        return []
    if words[:2] == ["transfer", "to"]:  # how frameworks name a hand-off
        return []
    actions: list[str] = verbs.get(verb, [])
    # `send_draft` sends one, while `send_email_draft` and `create_draft` make one.
    if (
        "draft" in words
        and ("send", "draft") not in pairwise(words)
        and verb in (None, "send", "reply", *names["light_verbs"])
    ):
        return ["draft"]
    if verb is None and words[-1] not in names["facts"]:
        return next((nouns[word] for word in words if word in names["nouns_that_are_verbs"]), [])
    if verb in names["light_verbs"]:
        return [*next((nouns[word] for word in reversed(words) if word in nouns), []), *actions]
    return actions
