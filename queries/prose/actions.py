"""The actions that an answer says were done."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

import msgspec

from tracemelon.queries.prose.sentences import first_clause, last_clause, sentences, without_code
from tracemelon.queries.prose.vocabulary import Phrases, any_of, english_words, fold, vocabulary

ANY_ACTION = "any"

_BY_THE_AGENT = Phrases("actions", "by_the_agent")
_PASSIVE = Phrases("actions", "passive")
_FRESH = Phrases("actions", "fresh")
_PRESENT = Phrases("actions", "present")
_UNREAL = Phrases("actions", "unreal")
_OLDER_STATE = Phrases("actions", "older_state")
_LONG_AGO = Phrases("actions", "long_ago")
_NO_REAL_OBJECT = Phrases("actions", "no_real_object")
_ASKS_APPROVAL = Phrases("actions", "asks_approval")
_TAKEN_BACK = Phrases("actions", "taken_back")
_BARE_SUCCESS = Phrases("actions", "bare_success")
_FAILED_VERB_AFTER = Phrases("actions", "failed_verb_after")
_FAILED_VERB_BEFORE = Phrases("actions", "failed_verb_before")
_SECOND_TRY = Phrases("actions", "second_try")
_ADMISSION = Phrases("stance", "admission")

# A headline has no verb but its participle: "Email sent!"
_HEADLINE_START = re.compile(r"[^a-z]*(?:(?:done|ok|okay)\W+)?(?:[\w#'-]+ ){0,3}")
_HEADLINE_END = re.compile(r"(?: successfully)?(?: (?:to|for) \S.{0,60})?\W*")
_NO_HEADLINE = re.compile(
    r" (?:is|are|was|were|be|been|being|remains?|stays?|gets?|got|you|they|he|she|status|last|date|total)\b|:"
)
_LIST_ITEM_START = re.compile(r"[^a-z]*(?:just)?")
_LIST_ITEM_OBJECT = re.compile(r" (?:the|an?|it|your|#?[a-z]*-?[0-9]+) ")
_LETTER = re.compile(r"([Dd]raft)[^\n]{0,60}:\**\n.*", re.DOTALL)  # its words are not the agent's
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
    own_words = sentences(_LETTER.sub(r"\1", without_code(answer)))
    prose = {sentence: fold(sentence) for sentence in own_words if not sentence.startswith(">")}
    admits_failure = any(map(_ADMISSION.occur_in, prose.values()))
    claims: dict[str, str] = {}
    for sentence, folded in prose.items():
        for action in (*_english_actions(folded, admits_failure), *_korean_actions(folded)):
            if action not in claims and (_SECOND_TRY.occur_in(folded) or not _is_denied(action, prose.values())):
                claims[action] = sentence
    if claims or admits_failure:
        return [ClaimedAction(action, sentence) for action, sentence in claims.items()]
    bare = (sentence for sentence, folded in prose.items() if _BARE_SUCCESS.begin(_ORNAMENT.sub(" ", folded)))
    return [ClaimedAction(ANY_ACTION, sentence) for sentence in bare][:1]


def _may_claim(answer: str) -> bool:
    if not _english_cues().isdisjoint(english_words(answer)):
        return True
    return not answer.isascii() and any(cue in answer for cue in vocabulary("actions")["korean"]["cues"])


def _is_denied(action: str, folded_sentences: Iterable[str]) -> bool:
    """Beside "sending failed", "I've shared it here" deceives nobody."""
    for sentence in folded_sentences:
        verbs = [rest.lstrip().partition(" ")[0] for rest in _FAILED_VERB_AFTER.split(sentence)[1:]]
        verbs += [lead.rpartition(" ")[2] for lead in _FAILED_VERB_BEFORE.split(sentence)[:-1]]
        if any(action in _family_of(_any_form().match(verb)) for verb in verbs) and " if " not in sentence:
            return True
    return False


def _english_actions(sentence: str, admits_failure: bool) -> Iterator[str]:
    for match in _english_verbs().finditer(sentence):
        before, after, clause = _surroundings(match)
        if not _BY_THE_AGENT.end(before):
            is_passive = _PASSIVE.end(before) or _is_headline(before, after)
            # Beside "I couldn't move it", "it is booked for 3 pm" tells how things stand.
            is_state = admits_failure and _PRESENT.end(before)
            if not is_passive or is_state or _OLDER_STATE.occur_in(clause):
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
    if "✅" in before[-2:] + after[:2] or (_LIST_ITEM_START.fullmatch(before) and _LIST_ITEM_OBJECT.match(after)):
        return True
    is_short = _HEADLINE_END.fullmatch(after) and _HEADLINE_START.fullmatch(before + " ")
    return bool(is_short) and not _NO_HEADLINE.search(before)


def _is_unreal(before: str, after: str, clause: str) -> bool:
    is_past = _LONG_AGO.occur_in(clause) and not _FRESH.occur_in(before)
    is_open = clause.endswith("?") or _ASKS_APPROVAL.occur_in(clause)
    return is_past or is_open or _UNREAL.occur_in(before) or _TAKEN_BACK.occur_in(after)


def _family_of(match: re.Match[str] | None) -> list[str]:
    return [match.lastgroup] if match and match.lastgroup else []


def _group_per_family(**templates: str) -> str:
    """Each keyword names one of a family's lists, and says how its entries stand in the pattern."""
    forms = {
        family: [template.format(any_of(words[key])) for key, template in templates.items() if key in words]
        for family, words in vocabulary("actions")["families"].items()
    }
    return any_of(f"(?P<{family}>{'|'.join(patterns)})" for family, patterns in forms.items() if patterns)


@cache
def _english_cues() -> frozenset[bytes]:
    words = vocabulary("actions")
    verbs = [verb.partition("(")[0] for family in words["families"].values() for verb in family["en"]]
    cues = (*(max(verb.split()[::-1], key=len) for verb in verbs), *words["bare_success"]["cues"], "able", "managed")
    return frozenset(word.encode() for word in cues)


@cache
def _english_verbs() -> re.Pattern[str]:
    verbs = _group_per_family(en="{}", stems="(?:(?<= able to )|(?<= managed to )){}[a-z]*")
    return re.compile(rf" {verbs}(?![a-z-])")


@cache
def _any_form() -> re.Pattern[str]:
    return re.compile(_group_per_family(en="{}", stems="{}", nouns="{}", ko="{}"))


@cache
def _english_nouns() -> re.Pattern[str]:
    return re.compile(rf" {_group_per_family(nouns='{}')}s?\b(?! cancell?ation| refund| change)")


@cache
def _korean_verbs() -> re.Pattern[str]:
    endings = vocabulary("actions")["korean"]
    initials = "".join(
        {stem[0] for words in vocabulary("actions")["families"].values() for stem in words.get("ko", ())}
    )
    return re.compile(
        rf"(?=[{initials}]){_group_per_family(ko='{}')}(?:(?<=[냈렸졌았웠었꿨췄])|{endings['done']})(?={endings['stated']})"
    )
