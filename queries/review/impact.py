"""Who else was hit by the suspect call's failure, and since when."""

from tracemelon.queries.review.model import SessionReview, Spread, SuspectCall
from tracemelon.queries.review.sentences import Count, Name, Part, Statement, excerpt
from tracemelon.queries.selection import Selection

# Older versions are cleared only if, failing at the new rate, they would have shown this many failures (p < 0.05).
_TELLING_ABSENCE = 3


def impact(review: SessionReview) -> list[Statement]:
    call, spread = review.suspect, review.spread
    if call is None or call.tool is None or spread is None:
        return []
    statements = [Statement("Who else", _who_else(call, call.tool, spread))]
    if versions := _versions(spread):
        statements.append(Statement("Since", versions))
    if (other := spread.meanwhile) and other.template:
        sessions = Count(other.sessions, "session", Selection(tool=(call.tool,), template=other.template))
        parts: list[Part] = ["It also failed with ", Name(excerpt(other.template)), ", in ", sessions, " in all."]
        statements.append(Statement("Same days", parts))
    return statements


def _who_else(call: SuspectCall, tool: str, spread: Spread) -> list[Part]:
    if spread.sessions <= 1:
        return ["No other session, in ", Count(spread.calls, "call"), " of this tool."]
    sessions = Count(spread.sessions, "session", Selection(tool=(tool,), outcome=call.outcome, template=call.template))
    if spread.first_seen is None or spread.last_seen is None:
        return [sessions, " met this."]
    return [sessions, " met this, first on ", spread.first_seen, " and last on ", spread.last_seen, " UTC."]


def _versions(spread: Spread) -> list[Part]:
    first = next((place for place, version in enumerate(spread.versions) if version.alike), None)
    if first is None:
        return []
    began = spread.versions[first]
    name, calls_before = Name(began.version), sum(version.calls for version in spread.versions[:first])
    if len(spread.versions) == 1:
        return ["Only version ", name, " has called this tool, so there is none to compare with."]
    if first == 0:
        return ["It did not begin with a release: ", name, ", the oldest version seen, has it too."]
    rate: list[Part] = [
        f": {began.alike:,} of its ",
        Count(began.calls, "call"),
        f", and none of {calls_before:,} before.",
    ]
    if calls_before * began.alike / began.calls < _TELLING_ABSENCE:
        return ["First seen in version ", name, *rate, " That is too few to blame the release."]
    return ["It began with version ", name, *rate]
