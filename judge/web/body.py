"""Reads a request's body within its size limit, and checks a form's CSRF token."""

import asyncio
import hmac

from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request

from judge.model import MIB
from judge.names import size_text
from judge.web.site import Endpoint, Role, Visit, is_api
from judge.workflows.contest.upload import MAX_FILES

_FORMS = ("multipart/form-data", "application/x-www-form-urlencoded")


async def receive(visit: Visit, endpoint: Endpoint) -> None:
    request = visit.request
    limit = endpoint.max_body if visit.view.viewer.admin else min(endpoint.max_body, MIB)
    too_large = HTTPException(413, f"that is over {size_text(limit)}; send less")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    visit.body = bytes(body)


def read_form(visit: Visit, endpoint: Endpoint) -> None:
    """Parses a form into the visit, and refuses it if its CSRF token (`key`) is wrong.

    Call it in a thread. The parser is pure Python, and would block the event loop until it is done.
    """
    request = visit.request
    if request.headers.get("content-type", "").lower().startswith(_FORMS):
        asyncio.run(_parse_form(visit))
    key = visit.field_bytes("key")
    is_own = hmac.compare_digest(key, visit.site.logins.form_key(request).encode())
    if not (is_own or is_api(request) or endpoint.role is Role.STRANGER):
        raise HTTPException(403, "that form is out of date; go back, reload it, and send it again")


async def _parse_form(visit: Visit) -> None:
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
