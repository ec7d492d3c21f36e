"""Clarifications: a team's questions, and the jury's answers and announcements."""

from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import Response

from judge.errors import UsageError
from judge.model.contest import Clarification
from judge.store.history import StoreError
from judge.web.pages.render import HEARD, redirect, render
from judge.web.site import Visit, whole


def listing(visit: Visit, status: int = 200, **values: Any) -> Response:
    said = visit.view.clarifications
    threads: dict[int, list[Clarification]] = {}
    root: dict[int, int] = {}
    for one in said:
        root[one.id] = root[one.reply_to] if one.reply_to else one.id
        threads[root[one.id]] = [*threads.pop(root[one.id], ()), one]
    if not visit.view.viewer.admin:
        values["news"] = 0
    newest_first = list(threads.values())[::-1]
    response = render(visit, "clarifications.html", status, threads=newest_first, **values)
    response.set_cookie(HEARD, str(said[-1].id if said else 0), httponly=True)
    return response


def send(visit: Visit) -> Response:
    draft = Clarification(
        id=0,
        time=visit.view.now,
        text=visit.field("text"),
        recipient=visit.field("to") or None,
        problem=visit.field("problem") or None,
        reply_to=whole(visit.field("reply")) or None,
    )
    try:
        visit.clarify(draft)
    except StoreError:
        raise
    except UsageError as error:
        return listing(visit, 400, error=error.text)
    except HTTPException as error:
        return listing(visit, error.status_code, error=error.detail)
    return redirect("/clarifications")
