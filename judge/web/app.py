"""Takes each request to its handler, after finding out who asks and whether they may."""

import asyncio
import base64
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TypeVar
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from judge.errors import JudgeError
from judge.model.contest import OWNER, VISITOR, Account
from judge.text import decode_output
from judge.web import body, guard, routes
from judge.web.pages import login
from judge.web.pages.render import error_page, redirect, refusal
from judge.web.site import Endpoint, Role, Site, Visit, is_api

T = TypeVar("T")

_CHALLENGE = {"WWW-Authenticate": 'Basic realm="judge", charset="UTF-8"'}


def application(site: Site) -> ASGIApp:
    def failure(request: Request, error: Exception) -> Response:
        return _failure(site, request, error)

    @contextlib.asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        follower = asyncio.create_task(_follow_files(site))
        yield
        follower.cancel()
        await run_in_threadpool(site.tasks.close)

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
    """Takes up changes to the accounts and to the set's file, once a second."""
    while not site.contest.is_alone:
        await site.contest.clock.sleep(1)
        with contextlib.suppress(JudgeError):  # the store may be busy
            await run_in_threadpool(site.logins.refresh)
            await run_in_threadpool(site.contest.follow_set)


def _route(site: Site, endpoint: Endpoint) -> Route:
    """Wraps a handler in the steps that every request takes.

    The person is identified and their role is checked before any of the body is read. The body is
    received on the event loop. Parsing it, and the handler itself, then run in a thread when the
    person's turn comes.
    """

    async def answer(request: Request) -> Response:
        if site.contest.is_alone and site.logins.is_token(request.query_params.get("token", "")):
            site.logins.log_in(request, response := redirect("/"), OWNER)
            return response
        account = await _account(site, request)
        if Role.of(account) < endpoint.role:
            return _turn_away(site, request, account)
        visit = Visit(site, request, site.contest.view(account or VISITOR))

        def in_turn(work: Callable[[], T]) -> Awaitable[T]:
            return visit.in_turn(f"{endpoint.method} {endpoint.path}", work, endpoint.is_slow)

        if endpoint.method != "GET":
            await body.receive(visit, endpoint)
            # A submission is dated by its last byte, however long it then waits for its turn.
            visit.view = site.contest.view(account or VISITOR)
            await in_turn(lambda: body.read_form(visit, endpoint))
        if endpoint.handler is login.log_in:
            name, password = visit.field("name"), visit.field("password")
            account = await site.logins.by_password(request, name, password)
            visit.view = site.contest.view(account or VISITOR)
        return await in_turn(lambda: endpoint.handler(visit))

    return Route(endpoint.path, answer, methods=[endpoint.method])


async def _account(site: Site, request: Request) -> Account | None:
    """Identifies the sender: for a page only by the cookie, and for the API only by HTTP Basic."""
    if not is_api(request):
        return site.logins.by_cookie(request) or site.anonymous
    if not (header := request.headers.get("authorization")):
        return site.anonymous
    scheme, _, encoded = header.partition(" ")
    with contextlib.suppress(ValueError):
        name, _, password = decode_output(base64.b64decode(encoded)).partition(":")
        if scheme.lower() == "basic" and (
            account := await site.logins.by_password(request, name, password)
        ):
            return account
    raise HTTPException(401, "the name or the password is wrong", _CHALLENGE)


def _turn_away(site: Site, request: Request, account: Account | None) -> Response:
    """Refuses someone whose role is too low, or sends them to the login page."""
    if Role.of(account) >= Role.TEAM:
        raise HTTPException(403, "that is for the jury alone")
    if is_api(request):
        raise HTTPException(401, "give your name and password, by HTTP Basic", _CHALLENGE)
    if site.contest.is_alone:
        raise HTTPException(403, "open the link that `judge serve` printed, which holds your token")
    if request.method != "GET":
        return login.form_after_refusal(Visit(site, request, site.contest.view(VISITOR)))
    return redirect(f"/login?next={quote(request.scope['path'])}")


def _failure(site: Site, request: Request, error: Exception) -> Response:
    """Answers an error with JSON for the API, and otherwise with a page."""
    account = site.logins.by_cookie(request)
    headers = error.headers if isinstance(error, HTTPException) else None
    status, text = refusal(error, to_jury=bool(account and account.admin))
    if is_api(request):
        return JSONResponse({"code": status, "message": text}, status, headers)
    visit = Visit(site, request, site.contest.view(account or VISITOR))
    response = error_page(visit, status, text)
    response.headers.update(headers or {})
    return response
