"""Clarifications: a team's questions, and the jury's answers and announcements."""

from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import Response

from judge.errors import UsageError
from judge.model.contest import Clarification
from judge.names import natural
from judge.web.pages import unread
from judge.web.pages.render import redirect, render, show_again
from judge.web.site import Visit, parse_id


def listing(visit: Visit, status: int = 200, **values: Any) -> Response:
    if not (is_jury := visit.view.viewer.admin):
        values["unread"] = 0
    teams = sorted(visit.view.teams, key=lambda team: natural(team.name)) if is_jury else []
    values["recipients"] = [(team.id, team.name) for team in teams]
    response = render(visit, "clarifications.html", status, **values)
    unread.mark_all_read(visit, response)
    return response


def send(visit: Visit) -> Response:
    draft = Clarification(
        id=0,
        time=visit.view.now,
        text=visit.field("text"),
        recipient=visit.field("to") or None,
        problem=visit.field("problem") or None,
        reply_to=parse_id(visit.field("reply")) or None,
    )
    try:
        visit.clarify(draft, quotes=bool(visit.field("quote")), token=visit.field("token"))
    except (UsageError, HTTPException) as error:
        return show_again(listing, visit, error)
    return redirect("/clarifications")
