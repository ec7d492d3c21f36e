"""The API's POST and PATCH endpoints."""

import base64
import json
from datetime import datetime
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response

from judge.errors import UsageError
from judge.model.contest import Clarification
from judge.text import valid_unicode
from judge.web.api import objects
from judge.web.api.objects import Json
from judge.web.api.reading import view_of
from judge.web.site import Visit, parse_id
from judge.workflows.contest.upload import Upload


def submit(visit: Visit) -> Response:
    """Takes a submission as the specification's JSON, or as the form of DOMjudge's client."""
    view = view_of(visit)
    if visit.files:
        data: Json = {f"{name}_id": visit.fields.get(name) for name in ("problem", "language")}
        data |= visit.fields
        files = [file for sent in visit.files.values() for file in sent]
    else:
        files = [("files.zip", _archive(data := _json_body(visit)))]
    if not (view.viewer.admin or view.started):
        raise HTTPException(403, "the contest has not started")
    team = _named_team(visit, data, "team_id") or view.viewer.id
    if not view.is_team(team):
        raise UsageError("team_id must name a team")
    upload = Upload(files, _required_text(data, "language_id"), _text(data, "entry_point"))
    sent = visit.submit(team, _required_text(data, "problem_id"), upload, _past_time(visit, data))
    return _created("submissions", visit, objects.submission(view, sent))


def clarify(visit: Visit) -> Response:
    view, data = view_of(visit), _json_body(visit)
    if _named_team(visit, data, "from_team_id") and view.viewer.admin:
        raise UsageError("the jury cannot ask in a team's name")
    reply = _text(data, "reply_to_id")
    draft = Clarification(
        id=0,
        time=_past_time(visit, data) or view.now,
        text=_required_text(data, "text"),
        recipient=_text(data, "to_team_id"),
        problem=_text(data, "problem_id"),
        reply_to=None if reply is None else parse_id(reply),
    )
    if not isinstance(quotes := data.get("quote", False), bool):
        raise UsageError("quote must be true or false")
    sent = visit.clarify(draft, quotes)
    return _created("clarifications", visit, objects.clarification(view, sent))


def thaw(visit: Visit) -> Response:
    view, data = view_of(visit), _json_body(visit)
    if data.get("id") != view.set.id or not (time := _time(data, "scoreboard_thaw_time")):
        raise UsageError("give id and scoreboard_thaw_time; the start is set in the set's file")
    try:
        visit.contest.thaw(view, max(time, view.now))
    except UsageError as error:
        raise HTTPException(403, error.text) from None
    thawed = objects.contest(visit.contest.view(view.viewer))
    return Response(status_code=204) if time > view.now else JSONResponse(thawed)


def _created(kind: str, visit: Visit, made: Json) -> Response:
    place = f"/api/contests/{quote(visit.view.set.id)}/{kind}/{made['id']}"
    return JSONResponse(made, 201, {"Location": place})


def _json_body(visit: Visit) -> Json:
    try:
        data = json.loads(visit.body)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise UsageError("send one JSON object")
    return data


def _text(data: Json, key: str) -> str | None:
    if not isinstance(value := data.get(key), str | None):
        raise UsageError(f"{key} must be a string")
    return valid_unicode(value) if value else None


def _required_text(data: Json, key: str) -> str:
    if not (value := _text(data, key)):
        raise UsageError(f"{key} is missing")
    return value


def _named_team(visit: Visit, data: Json, key: str) -> str | None:
    """Returns the team that the request names under `key`.

    It also refuses what the sender may not set. Nobody may set an id, and a team may neither set a
    time nor name another team.
    """
    viewer, team = visit.view.viewer, _text(data, key)
    for name in ("id",) if viewer.admin else ("id", "time", "contest_time"):
        if data.get(name) is not None:
            raise UsageError(f"{name} is the server's to set")
    if team not in (None, viewer.id) and not viewer.admin:
        raise HTTPException(403, f"{key} must be your own")
    return team


def _time(data: Json, key: str) -> float | None:
    try:
        text = _text(data, key)
        time = datetime.fromisoformat(text).timestamp() if text else None
    except (ValueError, OverflowError):
        time = 0
    if time is not None and not 0 < time < 1 << 34:
        raise UsageError(f"{key} must be a time, such as 2027-01-10T18:00:00+01:00")
    return time


def _past_time(visit: Visit, data: Json) -> float | None:
    if (time := _time(data, "time")) and time > visit.view.now:
        raise UsageError("time lies in the future")
    return time


def _archive(data: Json) -> bytes:
    match data.get("files"):
        case [{"data": str(encoded)} as file] if file.get("mime") in (None, "application/zip"):
            try:
                return base64.b64decode(encoded)
            except ValueError:
                pass
    raise UsageError('files must be one zip, as [{"data": BASE64}]')
