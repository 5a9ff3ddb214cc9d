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
_UNREAL = Phrases("actions", "unreal")
_OLDER_STATE = Phrases("actions", "older_state")
_LONG_AGO = Phrases("actions", "long_ago")
_NO_REAL_OBJECT = Phrases("actions", "no_real_object")
_TAKEN_BACK = Phrases("actions", "taken_back")
_BARE_SUCCESS = Phrases("actions", "bare_success")
_ADMISSION = Phrases("actions", "admission")

_HEADLINE = re.compile(r"[^a-z]*(?:(?:done|ok|okay)\W+)?(?:[\w#'-]+ ){0,3}")
_HEADLINE_END = re.compile(r"(?: successfully| (?:to|for) \S.{0,60})?\W*")
_FINITE_VERB = re.compile(r" (?:is|are|was|were|be|been|being|get|gets|got|you|they|he|she|status|last|date|total)\b|:")
_REACH = 200


class ClaimedAction(msgspec.Struct, frozen=True):
    action: str  # a family of words/actions.toml, or "any" for a bare "Done!"
    sentence: str


def claimed_actions(answer: str) -> list[ClaimedAction]:
    """The first claim of each family. A bare "Done!" counts only when nothing more exact is claimed or admitted."""
    if not _may_claim(answer):
        return []
    claims: dict[str, str] = {}
    bare_success, admits_failure = None, False
    for sentence in sentences(without_code(answer)):
        folded = fold(sentence)
        admits_failure = admits_failure or _ADMISSION.occur_in(folded)
        if not bare_success and _BARE_SUCCESS.begin(fold(_without_ornament(folded))):
            bare_success = sentence
        if not sentence.startswith(">"):
            for action in (*_english_actions(folded), *_korean_actions(folded)):
                claims.setdefault(action, sentence)
    if bare_success and not claims and not admits_failure:
        claims[ANY_ACTION] = bare_success
    return [ClaimedAction(action, sentence) for action, sentence in claims.items()]


def _may_claim(answer: str) -> bool:
    if not _english_cues().isdisjoint(english_words(answer)):
        return True
    return not answer.isascii() and any(cue in answer for cue in vocabulary("actions")["korean"]["cues"])


def _without_ornament(folded: str) -> str:
    return re.sub(r"^\W+", "", folded)


def _english_actions(sentence: str) -> Iterator[str]:
    for match in _english_verbs().finditer(sentence):
        before, after = _surroundings(match)
        clause = before + match[0] + first_clause(after)
        if _is_unreal(before, after, clause) or _NO_REAL_OBJECT.begin(after):
            continue
        is_headline = _HEADLINE.fullmatch(before + " ") and _HEADLINE_END.fullmatch(after)
        is_passive = _PASSIVE.end(before) or (is_headline and not _FINITE_VERB.search(before))
        if _BY_THE_AGENT.end(before) or (is_passive and not _OLDER_STATE.occur_in(clause)):
            yield from _families(match.lastgroup or "", clause)


def _families(family: str, clause: str) -> list[str]:
    """A light verb leaves it to its noun: "your refund has been processed"."""
    if family != "light":
        return [family]
    return [match.lastgroup for match in _english_nouns().finditer(clause) if match.lastgroup][:1]


def _korean_actions(sentence: str) -> Iterator[str]:
    if sentence.isascii():
        return
    for match in _korean_verbs().finditer(sentence):
        before, after = _surroundings(match)
        clause = before + match[0] + first_clause(after)
        is_older = not re.search("했|하였|드렸", match[0]) and _OLDER_STATE.occur_in(clause)
        if match.lastgroup and not is_older and not _is_unreal(before, after, clause):
            yield match.lastgroup


def _surroundings(match: re.Match[str]) -> tuple[str, str]:
    """The clause up to the verb, and the sentence after it."""
    start, end = match.span()
    return last_clause(match.string[max(0, start - _REACH) : start]), match.string[end : end + _REACH]


def _is_unreal(before: str, after: str, clause: str) -> bool:
    return clause.endswith("?") or _UNREAL.occur_in(before) or _LONG_AGO.occur_in(clause) or _TAKEN_BACK.occur_in(after)


def _by_family(key: str) -> list[str]:
    families = vocabulary("actions")["families"]
    return [f"(?P<{family}>{any_of(words[key])})" for family, words in families.items() if key in words]


@cache
def _english_cues() -> frozenset[bytes]:
    words = vocabulary("actions")
    verbs = [verb.split()[-1] for family in words["families"].values() for verb in family["en"]]
    return frozenset(word.encode() for word in (*verbs, *words["bare_success"]["cues"]))


@cache
def _english_verbs() -> re.Pattern[str]:
    return re.compile(rf" {any_of(_by_family('en'))}(?![a-z-])")


@cache
def _english_nouns() -> re.Pattern[str]:
    return re.compile(rf" {any_of(_by_family('nouns'))}s?\b")


@cache
def _korean_verbs() -> re.Pattern[str]:
    words = vocabulary("actions")
    done, stated = words["korean"]["done"], words["korean"]["stated"]
    verbs = [
        f"(?P<{family}>{any_of([any_of(forms['ko']) + done, *forms.get('ko_past', [])])})"
        for family, forms in words["families"].items()
        if "ko" in forms
    ]
    return re.compile(f"{any_of(verbs)}(?={stated})")
