"""What all requests share, and what a handler gets of one."""

import dataclasses
import enum
import threading
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from judge.errors import UsageError
from judge.model import MIB
from judge.model.contest import VISITOR, Account, Clarification, Submission
from judge.web.logins import Logins
from judge.web.rates import Rate
from judge.workflows.contest.contest import Contest
from judge.workflows.contest.upload import Upload
from judge.workflows.contest.view import View


class Role(enum.IntEnum):
    """Each may do all that the ones before it may."""

    STRANGER = 0
    VISITOR = 1  # of a server that was started with --public
    TEAM = 2
    ADMIN = 3

    @classmethod
    def of(cls, account: Account | None) -> "Role":
        if not account or account is VISITOR:
            return cls.VISITOR if account else cls.STRANGER
        return cls.ADMIN if account.admin else cls.TEAM


class Site:
    def __init__(self, contest: Contest, port: int, public: bool) -> None:
        self.contest, self.logins = contest, Logins(contest, port)
        self.anyone = VISITOR if public else None
        self.submissions = Rate("submissions", burst=10, every=6)
        self.questions = Rate("questions", burst=10, every=30)
        self.feeds = Counter[str]()  # the open ones, by account
        self.stopping = threading.Event()


@dataclasses.dataclass
class Visit:
    site: Site
    request: Request
    view: View  # taken once the whole request has come
    body: bytes = b""  # unless it is a form
    fields: dict[str, str] = dataclasses.field(default_factory=dict)
    files: dict[str, list[tuple[str, bytes]]] = dataclasses.field(default_factory=dict)

    @property
    def contest(self) -> Contest:
        return self.site.contest

    def part(self, name: str) -> str:
        """Of the path."""
        return str(self.request.path_params[name])

    def asked(self, name: str) -> str:
        """Of the query."""
        return self.request.query_params.get(name, "")

    def field(self, name: str) -> str:
        """Of the form. A browser ends its lines with CRLF."""
        return self.fields.get(name, "").replace("\r\n", "\n")

    def submission(self, number: str) -> Submission:
        """One whose source the viewer may read."""
        if not (found := self.view.read(whole(number))):
            raise HTTPException(404, "there is no such submission of yours")
        return found

    def submit(
        self, team: str, problem: str, upload: Upload, at: float | None = None
    ) -> Submission:
        rate, viewer = self.site.submissions, self.view.viewer
        if viewer.admin:
            return self.contest.submit(self.view, team, problem, upload, at or self.view.now)
        rate.take(viewer.id)
        try:
            return self.contest.submit(self.view, viewer.id, problem, upload, self.view.now)
        except UsageError:
            rate.count(viewer.id, -1)
            raise

    def clarify(self, draft: Clarification) -> Clarification:
        if not self.view.viewer.admin:
            self.site.questions.take(self.view.viewer.id)
        return self.contest.clarify(self.view, draft)


class Endpoint(NamedTuple):
    method: str
    path: str
    role: Role  # the least that may ask
    handler: Callable[[Visit], Response]
    most: int = MIB  # bytes in a request


def whole(text: str) -> int:
    """A number that a request gives. Anything else is 0, which nothing has."""
    return int(text) if text.isdecimal() and len(text) < 18 else 0
