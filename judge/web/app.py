"""Takes each request to its handler: who asks, whether they may, and what they have sent."""

import asyncio
import base64
import contextlib
import hmac
from collections.abc import AsyncIterator
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from judge.errors import JudgeError, UsageError, warn
from judge.model.contest import OWNER, VISITOR, Account
from judge.names import size_text
from judge.store.history import StoreError
from judge.web import guard, routes
from judge.web.pages import entrance
from judge.web.pages.render import error_page, redirect
from judge.web.site import Endpoint, Role, Site, Visit
from judge.workflows.contest.upload import MAX_FILES

_CHALLENGE = {"WWW-Authenticate": 'Basic realm="judge", charset="UTF-8"'}
_FORMS = ("multipart/form-data", "application/x-www-form-urlencoded")


def application(site: Site) -> ASGIApp:
    def failure(request: Request, error: Exception) -> Response:
        return _failure(site, request, error)

    @contextlib.asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        follower = asyncio.create_task(_follow_files(site))
        yield
        follower.cancel()

    endpoints = routes.ALONE if site.contest.is_alone else routes.CONTEST
    static = Mount("/static", StaticFiles(packages=[("judge.web", "static")]))
    failures = (HTTPException, JudgeError, OSError, ClientDisconnect)
    app = Starlette(
        routes=[static, *(_route(site, endpoint) for endpoint in endpoints)],
        exception_handlers=dict.fromkeys(failures, failure),
        lifespan=lifespan,
    )
    return guard.guarded(app, loopback_only=site.contest.is_alone)


async def _follow_files(site: Site) -> None:
    while not site.contest.is_alone:
        await asyncio.sleep(1)
        with contextlib.suppress(JudgeError):  # the store may be busy
            await run_in_threadpool(site.logins.refresh)
            await run_in_threadpool(site.contest.catalog.follow_set)


def _route(site: Site, endpoint: Endpoint) -> Route:
    async def answer(request: Request) -> Response:
        if site.contest.is_alone and site.logins.is_token(request.query_params.get("token", "")):
            site.logins.log_in(request, response := redirect("/"), OWNER)
            return response
        account = await _account(site, request)
        if Role.of(account) < endpoint.role:
            return _turn_away(site, request, account)
        visit = Visit(site, request, site.contest.view(account or VISITOR))
        if endpoint.method != "GET":
            await _read(visit, endpoint)
        if endpoint.handler is entrance.log_in:
            name, password = visit.field("name"), visit.field("password")
            account = await site.logins.by_password(request, name, password)
        if endpoint.method != "GET":  # a slow upload has come when its last byte has
            visit.view = site.contest.view(account or VISITOR)
        return await run_in_threadpool(endpoint.handler, visit)

    return Route(endpoint.path, answer, methods=[endpoint.method])


def _is_api(request: Request) -> bool:
    return str(request.scope["path"]).startswith("/api")


async def _account(site: Site, request: Request) -> Account | None:
    """Pages go by the cookie alone, and the API by HTTP Basic alone."""
    if not _is_api(request):
        return site.logins.by_cookie(request) or site.anyone
    if not (header := request.headers.get("authorization")):
        return site.anyone
    scheme, _, encoded = header.partition(" ")
    with contextlib.suppress(ValueError):
        name, _, password = base64.b64decode(encoded).decode(errors="replace").partition(":")
        if scheme.lower() == "basic" and (
            account := await site.logins.by_password(request, name, password)
        ):
            return account
    raise HTTPException(401, "the name or the password is wrong", _CHALLENGE)


def _turn_away(site: Site, request: Request, account: Account | None) -> Response:
    if Role.of(account) >= Role.TEAM:
        raise HTTPException(403, "that is for the jury alone")
    if _is_api(request):
        raise HTTPException(401, "give your name and password, by HTTP Basic", _CHALLENGE)
    if site.contest.is_alone:
        raise HTTPException(403, "open the link that `judge serve` printed, which holds your token")
    if request.method != "GET":
        raise HTTPException(403, "you are not logged in; log in in another tab, and send it again")
    return redirect(f"/login?next={quote(request.scope['path'])}")


async def _read(visit: Visit, endpoint: Endpoint) -> None:
    request = visit.request
    too_large = HTTPException(413, f"that is over {size_text(endpoint.most)}; send less")
    if int(request.headers.get("content-length", 0)) > endpoint.most:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > endpoint.most:
            raise too_large
    visit.body = bytes(body)
    if request.headers.get("content-type", "").lower().startswith(_FORMS):
        await _read_form(visit)
    key = visit.field("key").encode(errors="replace")
    is_own = hmac.compare_digest(key, visit.site.logins.form_key(request).encode())
    if not (is_own or _is_api(request) or endpoint.role is Role.STRANGER):
        raise HTTPException(403, "that form is out of date; go back, reload it, and send it again")


async def _read_form(visit: Visit) -> None:
    async def body() -> dict[str, object]:
        return {"type": "http.request", "body": visit.body}

    request = Request(visit.request.scope, body)
    limits = {"max_files": MAX_FILES, "max_fields": 20, "max_part_size": len(visit.body) + 1}
    async with request.form(**limits) as form:
        for name, value in form.multi_items():
            if not isinstance(value, UploadFile):
                visit.fields[name] = value
            elif value.filename:
                visit.files.setdefault(name, []).append((value.filename, await value.read()))


def _failure(site: Site, request: Request, error: Exception) -> Response:
    account, headers = site.logins.by_cookie(request), None
    if isinstance(error, HTTPException):
        status, text, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, ClientDisconnect):
        status, text = 400, "the request was cut short"
    elif isinstance(error, UsageError) and not isinstance(error, StoreError):
        status, text = 400, str(error) if account and account.admin else error.text
    else:
        warn(f"{request.scope['path']}: {error}")
        status, text = 503, "the server could not do that, and its terminal says why; try again"
    if _is_api(request):
        return JSONResponse({"code": status, "message": text}, status, headers)
    visit = Visit(site, request, site.contest.view(account or VISITOR))
    response = error_page(visit, status, text)
    response.headers.update(headers or {})
    return response
