"""Counts the clarifications that call for someone's attention, for the badge on every page.

What a team has read is kept in a cookie, so that each of its members gets the badge. A browser has
one such cookie for each account and contest.
"""

from starlette.responses import Response

from judge.model.contest import Clarification
from judge.web.site import Visit

_COOKIE_SECONDS = 180 * 86400


def count(visit: Visit) -> int:
    """Counts the unanswered questions for the jury, or the unseen answers for a team."""
    if visit.view.viewer.admin:
        return sum(bool(thread[-1].sender) for thread in visit.view.threads)
    said, kept = visit.view.clarifications, visit.request.cookies.get(_cookie(visit))
    last_read = next((one.id for one in said if _bookmark(one) == kept), 0)
    return sum(one.id > last_read and not one.sender for one in said)


def mark_all_read(visit: Visit, response: Response) -> None:
    if said := visit.view.clarifications:
        response.set_cookie(_cookie(visit), _bookmark(said[-1]), _COOKIE_SECONDS, httponly=True)


def _cookie(visit: Visit) -> str:
    return f"judge-read-{visit.site.logins.owner_key(visit.view.viewer)}"


def _bookmark(clarification: Clarification) -> str:
    """The time is in it because a contest that starts again in a new store reuses the ids."""
    return f"{clarification.id}-{clarification.time}"
