"""Builds the replies of pages: a filled template, a redirect or a download."""

import functools
import math
import secrets
from collections.abc import Callable
from datetime import datetime
from http import HTTPStatus
from typing import Any
from urllib.parse import quote

import jinja2
from markupsafe import Markup
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import HTMLResponse, RedirectResponse, Response

from judge.errors import UsageError, warn
from judge.model import Verdict
from judge.names import count_text
from judge.report import failure, page, submission
from judge.report.problem import is_only_start
from judge.store.history import StoreError
from judge.web.pages import unread
from judge.web.site import Role, Visit
from judge.workflows.contest.clock import date_text

_ADVICE = {  # for a refusal that comes with nothing but the name of its status
    HTTPStatus.NOT_FOUND: "there is no such page; check the address",
    HTTPStatus.METHOD_NOT_ALLOWED: "this address only takes a form; go back to its page",
}


@functools.cache
def templates() -> jinja2.Environment:
    environment = page.templates("judge.web")
    environment.auto_reload = False
    environment.filters |= {"moment": _time_element, "span": _countdown, "sentence": _sentence}
    environment.filters |= {"summary": submission.summary, "about_test": failure.about_test}
    environment.tests |= {"only_start": is_only_start, "short": failure.is_short}
    environment.filters |= {"counted": count_text, "date": _date_element, "percent": _percent}
    environment.globals |= {"never": math.inf, "zip": zip, "verdicts": list(Verdict)}
    environment.globals |= {"new_token": secrets.token_urlsafe}
    return environment


def render(visit: Visit, template: str, status: int = 200, **values: Any) -> Response:
    view, request = visit.view, visit.request
    is_known = Role.of(view.viewer) >= Role.TEAM
    shared = {
        "view": view,
        "alone": visit.contest.is_alone,
        "known": is_known,
        "public": bool(visit.site.anonymous),
        "labels": view.set.labels,
        "key": visit.site.logins.form_key(request),
        "owner": visit.site.logins.owner_key(view.viewer) if is_known else "",
        "posted": request.method == "POST",
        "path": request.scope["path"],
        "here": f"{quote(request.scope['path'])}?{request.url.query}",
        "unread": unread.count(visit) if is_known else 0,
        "fields": {name: visit.field(name) for name in visit.fields},
        "error": "",
    }
    text = templates().get_template(template).render(shared | values)
    return HTMLResponse(text.encode(errors="replace"), status)


def refusal(error: Exception, to_jury: bool) -> tuple[int, str]:
    """Returns the status and the message for an error. Only the jury is told a file's path."""
    if isinstance(error, HTTPException):
        return error.status_code, error.detail
    if isinstance(error, ClientDisconnect):
        return 400, "the request was cut short"
    if isinstance(error, UsageError) and not isinstance(error, StoreError):
        return 400, str(error) if to_jury else error.text
    warn(str(error))
    return 503, "the server could not do that, and its terminal says why; try again"


def show_again(page: Callable[..., Response], visit: Visit, error: Exception) -> Response:
    """Shows a refused form's page again, with the reason and everything that was typed."""
    status, text = refusal(error, visit.view.viewer.admin)
    return page(visit, status, error=text)


def error_page(visit: Visit, status: int, text: str) -> Response:
    title = HTTPStatus(status).phrase
    if text == title:  # Starlette's default
        text = _ADVICE.get(HTTPStatus(status), text)
    return render(visit, "error.html", status, title=title, text=text, here="")


def redirect(path: str) -> Response:
    return RedirectResponse(path, 303)


def attachment(name: str, content: bytes, kind: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(content, headers=headers, media_type=kind)


def _time_element(time: float) -> Markup:
    """Writes a time in the server's zone. The page's script changes it to the reader's."""
    moment = datetime.fromtimestamp(int(time)).astimezone()
    text = Markup('<time datetime="{}">{}</time>')
    return text.format(moment.isoformat(), f"{moment:%Y-%m-%d %H:%M %Z}")


def _date_element(time: float) -> Markup:
    """Writes a deadline. Unlike another time, it always keeps its date and its time zone."""
    moment = datetime.fromtimestamp(int(time)).astimezone()
    return Markup('<time class="date" datetime="{}">{}</time>').format(
        moment.isoformat(), date_text(time)
    )


def _percent(share: float) -> str:
    return f"{100 * share:g}%"


def _countdown(seconds: float) -> str:
    days, rest = divmod(math.ceil(seconds), 86400)
    return f"{days} d " * bool(days) + f"{rest // 3600}:{rest // 60 % 60:02}:{rest % 60:02}"


def _sentence(text: str) -> str:
    """Makes a sentence of a message. A file's name at its start keeps its letter case."""
    first = text.partition(" ")[0]
    return (text[:1].upper() + text[1:] if first.isalpha() else text).rstrip(".") + "."
