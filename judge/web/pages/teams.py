"""The jury's list of the teams, on which it adds one or resets a password.

A new password is shown once. The POST that makes it leaves it in `Site.handouts` and redirects, and
the page that follows takes it out. So a reload repeats only a GET, which changes and shows nothing.
"""

import hashlib
from collections import Counter
from collections.abc import Callable
from typing import Any

from starlette.responses import Response

from judge.errors import UsageError
from judge.names import natural
from judge.web.pages.render import redirect, render, show_again
from judge.web.site import Visit
from judge.workflows.contest import accounts
from judge.workflows.contest.accounts import Login

_PATH = "/admin/teams"


def listing(visit: Visit, status: int = 200, **values: Any) -> Response:
    view, handout = visit.view, visit.query("handout")
    page = {
        "teams": sorted(view.teams, key=lambda team: natural(team.name)),
        "sent": Counter(one.team for one in view.readable),
        "logins": visit.site.handouts.pop((view.viewer.id, handout), []),
        "expects_logins": bool(handout),
        "here": _PATH,
    }
    return render(visit, "teams.html", status, **page | values)


def add(visit: Visit) -> Response:
    names = [line for line in visit.field("names").splitlines() if line.strip()]
    return _hand_out(visit, lambda: accounts.add_teams(visit.contest.store, names))


def reset(visit: Visit) -> Response:
    def new_password() -> list[Login]:
        if not visit.view.is_team(team := visit.field("team")):
            raise UsageError("there is no such team; choose one from the list")
        return accounts.reset(visit.contest.store, [visit.view.name(team)])

    return _hand_out(visit, new_password)


def _hand_out(visit: Visit, make: Callable[[], list[Login]]) -> Response:
    """Makes passwords. A second tap on the button leads to those of the first, while unseen."""
    handout = hashlib.sha256(ascii(sorted(visit.fields.items())).encode()).hexdigest()[:16]
    if (key := (visit.view.viewer.id, handout)) not in visit.site.handouts:
        try:
            visit.site.handouts[key] = make()
        except UsageError as error:
            return show_again(listing, visit, error)
        visit.site.logins.refresh()  # so that the old logins end now, and not within a second
    return redirect(f"{_PATH}?handout={handout}")
