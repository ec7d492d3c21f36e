"""Logging in and out."""

import re
from urllib.parse import unquote

from starlette.responses import Response

from judge.model.contest import VISITOR
from judge.web.pages.render import redirect, render
from judge.web.site import Visit


def form(visit: Visit) -> Response:
    return render(visit, "login.html", next=visit.query("next"), here="")


def form_after_refusal(visit: Visit) -> Response:
    """Answers a form whose session has ended. The login leads back to its page, and its drafts."""
    came_from = re.match(r"https?://[^/]+(/[^?]*)", visit.request.headers.get("referer", ""))
    error = "you are not logged in, so that was not sent; log in, and send it again"
    wanted = unquote(came_from[1]) if came_from else ""
    return render(visit, "login.html", 403, error=error, next=wanted, here="")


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
