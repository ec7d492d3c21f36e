"""Finds out who is asking: by a session's cookie, by name and password, or by the owner's token."""

import asyncio
import hashlib
import hmac
import secrets

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from judge.model.contest import OWNER, Account
from judge.text import fold_login
from judge.web.rates import Rate
from judge.workflows.contest import accounts
from judge.workflows.contest.contest import Contest

_SESSIONS_EACH = 20
_SESSION_SECONDS = 30 * 86400
_PAUSE = 0.5  # seconds, after a wrong password


class Logins:
    def __init__(self, contest: Contest, port: int) -> None:
        self._contest = contest
        self.token = secrets.token_urlsafe(24)  # logs the owner of a workspace in
        self._cookie = f"judge-{port}"  # a browser shares a host's cookies among its ports
        self._sessions: dict[str, str] = {}
        self._proven: dict[str, str] = {}  # by an account's hash, a keyed digest of its password
        self._hashing = asyncio.Lock()  # a hash takes a core and 19 MiB
        self._failures_by_name = Rate("failed logins", contest.clock, burst=5, every=10)
        self._failures_by_address = Rate("failed logins", contest.clock, burst=100, every=0.2)
        self.refresh()

    def refresh(self) -> None:
        """Reads the sessions and the accounts from the store again."""
        with self._contest.store.history.transaction():  # so that no login slips in between
            self._sessions = self._contest.store.sessions()
        self._contest.read_accounts()

    def by_cookie(self, request: Request) -> Account | None:
        cookie = request.cookies.get(self._cookie, "")
        if self._contest.is_alone:
            return OWNER if self.is_token(cookie) else None
        return self._contest.ledger.accounts.get(self._sessions.get(_digest(cookie), ""))

    def is_token(self, text: str) -> bool:
        return hmac.compare_digest(_digest(text), _digest(self.token))

    def form_key(self, request: Request) -> str:
        """Returns the CSRF token that a form must send back. Another site cannot know it."""
        return _digest(f"form {request.cookies.get(self._cookie, '')}")

    def owner_key(self, account: Account) -> str:
        """Names an account of this contest, for what a browser keeps: drafts, and what was read.

        It is the same at every login and every start of the server.
        """
        contest = self._contest
        return _digest(repr((contest.catalog.home, contest.store.key, account.id)))[:16]

    async def by_password(self, request: Request, name: str, password: str) -> Account | None:
        """Returns the account that the name and password prove, if any.

        An API client sends its password with every request, and Argon2 is slow on purpose. So a
        password that has been verified once is remembered, as a keyed digest under the account's
        hash, which a reset replaces. Only one hash is computed at a time. Failures are counted for
        each address, so that nobody can lock a team out from elsewhere.
        """
        address = request.client.host if request.client else ""
        key = address, _digest(fold_login(name))
        proof = _digest(f"{self.token} {password}")

        def proven() -> Account | None:
            self._failures_by_name.check(key)
            account = accounts.find(self._contest.ledger.accounts.values(), name)
            known = self._proven.get(account.password_hash, "") if account else ""
            return account if hmac.compare_digest(known, proof) else None

        if account := proven():
            return account
        async with self._hashing:
            if account := proven():
                return account
            self._failures_by_address.check(address)
            if account := await run_in_threadpool(self._verified, name, password):
                self._proven[account.password_hash] = proof
                return account
            self._failures_by_name.count(key)
            self._failures_by_address.count(address)
        await self._contest.clock.sleep(_PAUSE)
        return None

    def log_in(self, request: Request, response: Response, account: Account) -> None:
        cookie = self.token if account is OWNER else secrets.token_urlsafe(24)
        if account is not OWNER:
            with self._contest.store.writing():
                self._contest.store.add_session(_digest(cookie), account, _SESSIONS_EACH)
                self._sessions[_digest(cookie)] = account.id
        secure = request.url.scheme == "https"
        response.set_cookie(self._cookie, cookie, _SESSION_SECONDS, secure=secure, httponly=True)

    def log_out(self, request: Request, response: Response) -> None:
        self._contest.store.remove_session(_digest(request.cookies.get(self._cookie, "")))
        self.refresh()
        response.delete_cookie(self._cookie)

    def _verified(self, name: str, password: str) -> Account | None:
        self.refresh()  # the account may have been made a moment ago
        account = accounts.find(self._contest.ledger.accounts.values(), name)
        return account if accounts.has_password(account, password) else None


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
