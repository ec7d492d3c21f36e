"""Logging in and out."""

import re

from starlette.responses import Response

from judge.model.contest import VISITOR
from judge.web.pages.render import redirect, render
from judge.web.site import Visit


def form(visit: Visit) -> Response:
    return render(visit, "login.html", next=visit.query("next"), here="")


def log_in(visit: Visit) -> Response:
    """Starts a session. The route has checked the password, and made its owner the viewer."""
    wanted = visit.field("next")
    if visit.view.viewer is VISITOR:
        error = "the name or the password is wrong; the organiser can give you a new one"
        return render(visit, "login.html", 401, error=error, next=wanted, here="")
    response = redirect(wanted if re.fullmatch(r"(/[\w.-]+)+", wanted) else "/")
    visit.site.logins.log_in(visit.request, response, visit.view.viewer)
    return response


def log_out(visit: Visit) -> Response:
    visit.site.logins.log_out(visit.request, response := redirect("/login"))
    return response
