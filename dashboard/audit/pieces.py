"""The colours and notes that the audit pages share."""

from collections.abc import Mapping

from markupsafe import Markup

from tracemelon.dashboard.ui.address import page_url, sessions_url
from tracemelon.dashboard.ui.colours import VERDICT_COLOURS
from tracemelon.dashboard.ui.formats import counted
from tracemelon.dashboard.ui.markup import link
from tracemelon.queries.browse.coverage import advice

BAD, SERIOUS, WARNING = VERDICT_COLOURS["erroring"], "#e07b39", VERDICT_COLOURS["degraded"]
GOOD, UNSURE = VERDICT_COLOURS["healthy"], VERDICT_COLOURS["unverified"]


def muted_note(count: int, noun: str = "finding") -> str | None:
    if not count:
        return None
    return Markup("Left out: {} that {} mutes.").format(counted(count, noun), link("the policy", page_url("policy")))


def lacks_note(lacks: Mapping[str, int]) -> str | None:
    """What is missing, each leading to the sessions that lack it."""
    links = [
        link(f"{advice().lacks[lack].title.lower()} in {counted(sessions, 'session')}", sessions_url(lacks=lack))
        for lack, sessions in lacks.items()
    ]
    return Markup("Missing: {}.").format(Markup(", ").join(links)) if links else None
