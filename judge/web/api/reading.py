"""The API's GET endpoints."""

from collections.abc import Iterator
from importlib.metadata import version

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from judge.web.api import objects
from judge.web.api.objects import Json
from judge.web.pages import submissions
from judge.web.site import Role, Visit
from judge.workflows.contest.view import View

_CAPABILITIES = {
    Role.TEAM: ["team_submit", "team_clar"],
    Role.ADMIN: ["admin_submit", "admin_clar", "contest_thaw"],
}


def view_of(visit: Visit) -> View:
    """Returns the visit's view, or raises a 404 if the path names another contest."""
    if visit.path_part("contest") != visit.view.set.id:
        raise HTTPException(404, f"the only contest here is {visit.view.set.id}")
    return visit.view


def information(visit: Visit) -> Response:
    manual = "https://ccs-specs.icpc.io/2023-06/contest_api"
    provider = {"name": "judge", "version": version("judge-harness")}
    return JSONResponse({"version": "2023-06", "version_url": manual, "provider": provider})


def contests(visit: Visit) -> Response:
    return JSONResponse([objects.contest(visit.view)])


def contest(visit: Visit) -> Response:
    return JSONResponse(objects.contest(view_of(visit)))


def access(visit: Visit) -> Response:
    capabilities = _CAPABILITIES.get(Role.of(view_of(visit).viewer), [])
    kinds = objects.PROPERTIES.items()
    endpoints = [{"type": kind, "properties": names.split()} for kind, names in kinds]
    return JSONResponse({"capabilities": capabilities, "endpoints": endpoints})


def account(visit: Visit) -> Response:
    viewer = view_of(visit).viewer
    role = {"type": "admin"} if viewer.admin else {"type": "team", "team_id": viewer.id}
    return JSONResponse({"id": viewer.id, "username": viewer.name, **role})


def state(visit: Visit) -> Response:
    return JSONResponse(objects.state(view_of(visit)))


def scoreboard(visit: Visit) -> Response:
    if visit.query("group_id"):
        raise HTTPException(400, "this contest has no groups")
    return JSONResponse(objects.scoreboard(view_of(visit)))


def files(visit: Visit) -> Response:
    view_of(visit)
    return submissions.source(visit)


def collection(visit: Visit) -> Response:
    """Lists a collection, filtered by any `*_id` in the query. An empty value means null."""
    wanted = [pair for pair in visit.request.query_params.items() if pair[0].endswith("_id")]
    found = (one for one in _members(visit) if all((one.get(k) or "") == v for k, v in wanted))
    return JSONResponse(list(found))


def member(visit: Visit) -> Response:
    for one in _members(visit):
        if one["id"] == visit.path_part("id"):
            return JSONResponse(one)
    raise HTTPException(404, f"none of the {visit.path_part('kind')} has that id")


def _members(visit: Visit) -> Iterator[Json]:
    if not (members := objects.COLLECTIONS.get(visit.path_part("kind"))):
        raise HTTPException(404, "there is no such endpoint; `access` lists them")
    catalog = visit.contest.catalog
    return members(view_of(visit), catalog.languages_of(catalog.set.problems))
