"""The state that all requests share (`Site`), and what a handler gets of one request (`Visit`)."""

import contextlib
import dataclasses
import enum
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from judge.errors import UsageError
from judge.model import MIB
from judge.model.contest import VISITOR, Account, Clarification, Submission
from judge.web.logins import Logins
from judge.web.rates import Rate
from judge.web.tasks import Tasks
from judge.web.turns import Turns
from judge.workflows.contest import repeats
from judge.workflows.contest.accounts import Login
from judge.workflows.contest.contest import Contest
from judge.workflows.contest.sheet import FilledSheet
from judge.workflows.contest.upload import Upload
from judge.workflows.contest.view import View

T = TypeVar("T")


class Role(enum.IntEnum):
    """Each role may do everything that the ones before it may."""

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
        self.is_public = public
        self.submissions = Rate("submissions", contest.clock, burst=10, every=6)
        self.test_runs = Rate("test runs", contest.clock, burst=10, every=10)
        self.questions = Rate("questions", contest.clock, burst=10, every=30)
        self.feeds = Counter[str]()  # the open ones, by account; for the event loop's thread alone
        self.turns = Turns()
        self.tasks = Tasks()
        self.stopping = threading.Event()
        self.sheets: dict[str, FilledSheet] = {}  # the last that each admin has had filled
        # The files of each admin's form for a case while it is shown again, with their token.
        self.case_uploads: dict[str, tuple[str, dict[str, list[tuple[str, bytes]]]]] = {}
        self.handouts: dict[tuple[str, str], list[Login]] = {}  # passwords yet to be shown

    @property
    def anonymous(self) -> Account | None:
        """The account of those with no login. Hiding the scoreboard shuts them out at once."""
        is_open = self.is_public and self.contest.catalog.set.scoreboard != "hidden"
        return VISITOR if is_open else None


@dataclasses.dataclass
class Visit:
    site: Site
    request: Request
    view: View  # taken once the whole request has come
    body: bytes = b""
    fields: dict[str, str] = dataclasses.field(default_factory=dict)
    files: dict[str, list[tuple[str, bytes]]] = dataclasses.field(default_factory=dict)

    @property
    def contest(self) -> Contest:
        return self.site.contest

    async def in_turn(self, route: str, work: Callable[[], T], is_slow: bool = False) -> T:
        """Runs `work` in a thread, after this person's earlier requests to the route.

        People with no login are told apart by their address.
        """
        viewer, client = self.view.viewer, self.request.client
        address = client.host if client and viewer is VISITOR else ""
        key = viewer.id, address, route
        return await self.site.turns.run(work, key, is_admin=viewer.admin, is_slow=is_slow)

    def path_part(self, name: str) -> str:
        return str(self.request.path_params[name])

    def query(self, name: str) -> str:
        return self.request.query_params.get(name, "")

    def field(self, name: str) -> str:
        """Returns a field of the form, with line feeds for the CRLF that a browser sends."""
        return self.fields.get(name, "").replace("\r\n", "\n")

    def field_bytes(self, name: str) -> bytes:
        return self.field(name).encode(errors="replace")

    def submission(self, number: str) -> Submission:
        """Returns the submission, or raises a 404 if the viewer may not read it."""
        if not (found := self.view.read(parse_id(number))):
            raise HTTPException(404, "there is no such submission of yours")
        return found

    def submit(
        self, team: str, problem: str, upload: Upload, at: float | None = None
    ) -> Submission:
        """Submits within the rate limit. `team` and `at` count only if an admin gives them."""
        if not self.view.viewer.admin:
            team, at = self.view.viewer.id, None
        if earlier := self.contest.repeated_submission(team, problem, upload):
            return earlier  # even if that one used up the rate limit
        with self.rate_limited(self.site.submissions):
            return self.contest.submit(self.view, team, problem, upload, at or self.view.now)

    def clarify(self, draft: Clarification, quotes: bool, token: str = "") -> Clarification:
        """Sends it within the rate limit. `token` is that of the form, if it came from one."""
        fingerprint = repeats.fingerprint(
            token, self.view.viewer.id, draft._replace(time=0), quotes
        )
        if earlier := self.contest.repeated_clarification(fingerprint):
            return earlier
        with self.rate_limited(self.site.questions):
            return self.contest.clarify(self.view, draft, quotes, fingerprint)

    @contextlib.contextmanager
    def rate_limited(self, rate: Rate) -> Iterator[None]:
        """Counts one use, unless the viewer is an admin or the work is refused."""
        if not (viewer := self.view.viewer).admin:
            rate.take(viewer.id)
        try:
            yield
        except UsageError:
            rate.count(viewer.id, -1)
            raise


class Endpoint(NamedTuple):
    method: str
    path: str
    role: Role  # the lowest that may use it
    handler: Callable[[Visit], Response]
    max_body: int = MIB  # only an admin may send more than that default
    is_slow: bool = False  # it unpacks, packs, builds or runs something


def parse_id(text: str) -> int:
    """Reads an id from a request. Anything but a number gives 0, which is nothing's id."""
    return int(text) if text.isdecimal() and len(text) < 18 else 0


def is_api(request: Request) -> bool:
    return str(request.scope["path"]).startswith("/api")
