"""The event feed, which sends what a client may see and then each change to it.

No log of events is kept. Twice a second the feed takes a new view for its client, and sends the
objects that differ from those of the last view. So it can show nothing that an endpoint would not,
and a start, a thaw or a rejudge needs no code of its own.
"""

import functools
import json
from collections.abc import AsyncIterator, Iterator

from starlette.exceptions import HTTPException
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from judge.model.contest import VISITOR
from judge.web.api import objects
from judge.web.api.objects import Json, Languages
from judge.web.api.reading import view_of
from judge.web.site import Visit
from judge.workflows.contest.view import View

_FEEDS_EACH = 20
_LOOK_EVERY = 0.5  # seconds
_KEEP_ALIVE = 15
_LIVE = ("submissions", "judgements", "clarifications")


def events(visit: Visit) -> Response:
    if visit.query("since_token"):
        raise HTTPException(400, "this feed has no tokens; read it from its start")
    return _Feed(visit, view_of(visit).viewer.id)


class _Feed(StreamingResponse):
    """A response that counts against its account's limit on feeds for as long as it is open."""

    def __init__(self, visit: Visit, account: str) -> None:
        super().__init__(_stream(visit), media_type="application/x-ndjson")
        self._feeds, self._account = visit.site.feeds, account

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Nothing is awaited between the check and the count, so no other feed can come between.
        if self._feeds[self._account] >= _FEEDS_EACH:
            text = f"an account may have {_FEEDS_EACH} feeds open; close one"
            raise HTTPException(429, text, {"Retry-After": "1"})
        self._feeds[self._account] += 1
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._feeds[self._account] -= 1


async def _stream(visit: Visit) -> AsyncIterator[str]:
    """Yields changes until the server stops, or the viewer would no longer be let in."""
    site, contest, viewer = visit.site, visit.contest, visit.view.viewer
    login = contest.ledger.accounts.get(viewer.id)
    old, written = None, 0.0

    def is_let_in() -> bool:
        """An account may be removed or given a new password, and a public scoreboard hidden."""
        if viewer is VISITOR:
            return site.anonymous is VISITOR
        return contest.ledger.accounts.get(viewer.id) == login

    while not site.stopping.is_set() and is_let_in():
        new = contest.view(viewer)
        languages = contest.catalog.languages_of(new.set.problems)
        changes = functools.partial(_lines, old, new, languages)
        text = await visit.in_turn("the feed's events", changes)
        if text or new.now > written + _KEEP_ALIVE:
            yield text or "\n"
            written = new.now
        if visit.query("stream") == "false":
            return
        old = new
        await contest.clock.sleep(_LOOK_EVERY)


def _lines(old: View | None, new: View, languages: Languages) -> str:
    changes = _changes(old, new, languages)
    return "".join(
        json.dumps({"type": t, "id": id, "data": data}) + "\n" for t, id, data in changes
    )


def _changes(
    old: View | None, new: View, languages: Languages
) -> Iterator[tuple[str, str | None, Json | None]]:
    """Yields the type, id and data of each event. An object that has gone has None as its data.

    No object may refer to one that does not exist. So those that have gone come first, a judgement
    before its submission, and then the new ones in the opposite order.
    """
    if (contest := objects.contest(new)) != (old and objects.contest(old)):
        yield "contest", None, contest
    views, kinds = (old, new), tuple(objects.COLLECTIONS)
    if old and new.has_same_setup(old):  # most of the time, and far less to compare
        views, kinds = (old.changed_since(new), new.changed_since(old)), _LIVE
    before, after = ({kind: _by_id(kind, view, languages) for kind in kinds} for view in views)
    for kind in reversed(kinds):
        yield from ((kind, id, None) for id in before[kind] if id not in after[kind])
    for kind in kinds:
        yield from ((kind, id, o) for id, o in after[kind].items() if before[kind].get(id) != o)
    if (state := objects.state(new)) != (old and objects.state(old)):
        yield "state", None, state


def _by_id(kind: str, view: View | None, languages: Languages) -> dict[str, Json]:
    return {one["id"]: one for one in objects.COLLECTIONS[kind](view, languages)} if view else {}
