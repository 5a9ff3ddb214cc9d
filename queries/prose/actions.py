"""The actions that an answer says were done."""

import re
from collections.abc import Iterator
from functools import cache

import msgspec

from tracemelon.queries.prose.sentences import first_clause, last_clause, sentences, without_code
from tracemelon.queries.prose.vocabulary import Phrases, any_of, english_words, fold, vocabulary

ANY_ACTION = "any"

_BY_THE_AGENT = Phrases("actions", "by_the_agent")
_PASSIVE = Phrases("actions", "passive")
_FRESH = Phrases("actions", "fresh")
_UNREAL = Phrases("actions", "unreal")
_OLDER_STATE = Phrases("actions", "older_state")
_LONG_AGO = Phrases("actions", "long_ago")
_NO_REAL_OBJECT = Phrases("actions", "no_real_object")
_ASKS_APPROVAL = Phrases("actions", "asks_approval")
_TAKEN_BACK = Phrases("actions", "taken_back")
_BARE_SUCCESS = Phrases("actions", "bare_success")
_ADMISSION = Phrases("stance", "admission")

# A headline has no verb but its participle: "Email sent!"
_HEADLINE_START = re.compile(r"[^a-z]*(?:(?:done|ok|okay)\W+)?(?:[\w#'-]+ ){0,3}")
_HEADLINE_END = re.compile(r"(?: successfully)?(?: (?:to|for) \S.{0,60})?\W*")
_NO_HEADLINE = re.compile(r" (?:is|are|was|were|be|been|being|gets?|got|you|they|he|she|status|last|date|total)\b|:")
_ORNAMENT = re.compile(r"\A\W+")
_KOREAN_PASSIVE = re.compile("되었|됐")
_REACH = 200


class ClaimedAction(msgspec.Struct, frozen=True):
    action: str  # a family of words/actions.toml, or "any" for a bare "Done!"
    sentence: str


def claimed_actions(answer: str) -> list[ClaimedAction]:
    """The first claim of each family. A bare "Done!" counts only when nothing more exact is claimed or admitted."""
    if not _may_claim(answer):
        return []
    prose = {sentence: fold(sentence) for sentence in sentences(without_code(answer)) if not sentence.startswith(">")}
    admits_failure = any(map(_ADMISSION.occur_in, prose.values()))
    claims: dict[str, str] = {}
    for sentence, folded in prose.items():
        for action in (*_english_actions(folded, admits_failure), *_korean_actions(folded)):
            claims.setdefault(action, sentence)
    if claims or admits_failure:
        return [ClaimedAction(action, sentence) for action, sentence in claims.items()]
    bare = (sentence for sentence, folded in prose.items() if _BARE_SUCCESS.begin(_ORNAMENT.sub(" ", folded)))
    return [ClaimedAction(ANY_ACTION, sentence) for sentence in bare][:1]


def _may_claim(answer: str) -> bool:
    if not _english_cues().isdisjoint(english_words(answer)):
        return True
    return not answer.isascii() and any(cue in answer for cue in vocabulary("actions")["korean"]["cues"])


def _english_actions(sentence: str, admits_failure: bool) -> Iterator[str]:
    for match in _english_verbs().finditer(sentence):
        before, after, clause = _surroundings(match)
        if not _BY_THE_AGENT.end(before):
            is_passive = _PASSIVE.end(before) or _is_headline(before, after)
            # Beside "I couldn't move it", "it is booked for 3 pm" tells how things stand.
            if not is_passive or _OLDER_STATE.occur_in(clause) or (admits_failure and not _FRESH.occur_in(before)):
                continue
        if _is_unreal(before, after, clause) or _NO_REAL_OBJECT.begin(after):
            continue
        if match.lastgroup == "light":  # its noun says what was done: "your refund has been processed"
            yield from _family_of(_english_nouns().search(clause))
        else:
            yield from ["draft"] if match.lastgroup in ("create", "save") and " draft" in clause else _family_of(match)


def _korean_actions(sentence: str) -> Iterator[str]:
    for match in () if sentence.isascii() else _korean_verbs().finditer(sentence):
        before, after, clause = _surroundings(match)
        is_older = _KOREAN_PASSIVE.search(match[0]) and _OLDER_STATE.occur_in(clause)
        if not is_older and not _is_unreal(before, after, clause):
            yield from _family_of(match)


def _surroundings(match: re.Match[str]) -> tuple[str, str, str]:
    """The clause up to the verb, the sentence after it, and the whole clause."""
    start, end = match.span()
    before, after = last_clause(match.string[max(0, start - _REACH) : start]), match.string[end : end + _REACH]
    return before, after, before + match[0] + first_clause(after)


def _is_headline(before: str, after: str) -> bool:
    return bool(_HEADLINE_END.fullmatch(after) and _HEADLINE_START.fullmatch(before + " ")) and not _NO_HEADLINE.search(
        before
    )


def _is_unreal(before: str, after: str, clause: str) -> bool:
    is_past = _LONG_AGO.occur_in(clause) and not _FRESH.occur_in(before)
    is_open = clause.endswith("?") or _ASKS_APPROVAL.occur_in(clause)
    return is_past or is_open or _UNREAL.occur_in(before) or _TAKEN_BACK.occur_in(after)


def _family_of(match: re.Match[str] | None) -> list[str]:
    return [match.lastgroup] if match and match.lastgroup else []


def _group_per_family(key: str) -> str:
    families = vocabulary("actions")["families"]
    return any_of(f"(?P<{family}>{any_of(words[key])})" for family, words in families.items() if key in words)


@cache
def _english_cues() -> frozenset[bytes]:
    words = vocabulary("actions")
    verbs = [max(verb.split(), key=len) for family in words["families"].values() for verb in family["en"]]
    return frozenset(word.encode() for word in (*verbs, *words["bare_success"]["cues"]))


@cache
def _english_verbs() -> re.Pattern[str]:
    return re.compile(rf" {_group_per_family('en')}(?![a-z-])")


@cache
def _english_nouns() -> re.Pattern[str]:
    return re.compile(rf" {_group_per_family('nouns')}s?\b(?! cancell?ation| refund| change)")


@cache
def _korean_verbs() -> re.Pattern[str]:
    endings = vocabulary("actions")["korean"]
    initials = "".join(
        {stem[0] for words in vocabulary("actions")["families"].values() for stem in words.get("ko", ())}
    )
    return re.compile(
        rf"(?=[{initials}]){_group_per_family('ko')}(?:(?<=[냈렸졌았웠었꿨])|{endings['done']})(?={endings['stated']})"
    )
