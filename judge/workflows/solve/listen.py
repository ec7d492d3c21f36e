"""Receives problems from the Competitive Companion browser extension."""

import collections
import contextlib
import itertools
import queue
import re
import threading
import unicodedata
from collections.abc import Iterator
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import yaml

from judge.errors import UsageError
from judge.files import atomic
from judge.formats import companion, workspace
from judge.formats.companion import SentProblem
from judge.model import MIB, Group, Problem
from judge.sandbox.blob import Blob
from judge.workflows.author.case_writer import CaseWriter

PORTS = (10043, 10045, 10042, 6174, 4244, 1327, 27121)  # the extension posts to each of these
MAX_BODY = 16 * MIB
_LOCAL_HOST = re.compile(r"(localhost|127\.0\.0\.1)(:\d+)?")
_EXTENSION = re.compile(r"(chrome|moz|safari-web)-extension://.*")


class Received(NamedTuple):
    problem: str
    title: str
    cases: int
    message: str = ""


class Listener(ThreadingHTTPServer):
    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.arrivals: queue.Queue[SentProblem] = queue.Queue()

    def receive(self, home: Path, once: bool) -> Iterator[Received]:
        """Save each problem that comes. With `once`, stop after the first whole batch."""
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        batches: collections.Counter[str] = collections.Counter()
        try:
            while True:
                yield save(home, sent := self.arrivals.get())
                batches[sent.batch] += 1
                if once and batches[sent.batch] >= sent.batch_size:
                    return
        finally:
            self.shutdown()

    def handle_error(self, request: object, client_address: object) -> None:
        """A sender that hangs up is no news."""


def listener(port: int | None) -> Listener:
    for candidate in PORTS if port is None else (port,):
        with contextlib.suppress(OSError, OverflowError):
            return Listener(candidate)
    raise UsageError(f"cannot listen on port {port or PORTS[0]}; choose another with --port")


class _Handler(BaseHTTPRequestHandler):
    server: Listener
    timeout = 5

    def do_POST(self) -> None:
        status, sent = self._objection(), None
        if not status:
            try:
                sent = companion.parse(self.rfile.read(int(self.headers["Content-Length"])))
            except ValueError:
                status = HTTPStatus.BAD_REQUEST
        try:
            self.send_response(status or HTTPStatus.OK)
            self.send_header("Content-Length", "0")
            self.end_headers()
        finally:
            if sent:
                self.server.arrivals.put(sent)

    def _objection(self) -> HTTPStatus | None:
        """A page's request bears its origin, and a page cannot send JSON elsewhere unasked."""
        origin, length = self.headers.get("Origin"), self.headers.get("Content-Length", "")
        if not _LOCAL_HOST.fullmatch(self.headers.get("Host", "")):
            return HTTPStatus.FORBIDDEN
        if origin is not None and not _EXTENSION.fullmatch(origin):
            return HTTPStatus.FORBIDDEN
        if self.headers.get_content_type() != "application/json":
            return HTTPStatus.UNSUPPORTED_MEDIA_TYPE
        if not length.isdecimal():
            return HTTPStatus.LENGTH_REQUIRED
        return HTTPStatus.REQUEST_ENTITY_TOO_LARGE if int(length) > MAX_BODY else None

    def log_message(self, format: str, *args: object) -> None:
        """The problems that arrive are the log."""


def save(home: Path, sent: SentProblem) -> Received:
    title = " ".join(sent.name.replace("\0", " ").split())[:200]
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", title) if not unicodedata.combining(c)
    )
    stem = re.sub(r"[\W_]+", "-", letters.lower())[:50].strip("-") or "problem"
    statement = f"{title}\n\n{sent.url}\n".encode()
    (home / "problems").mkdir(exist_ok=True)
    for name in itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2))):
        folder = home / "problems" / name
        if not (workspace.specs(home, name) or folder.exists() or (home / "cases" / name).exists()):
            break
        with contextlib.suppress(OSError):
            if (folder / "statement.md").read_bytes() == statement and workspace.specs(home, name):
                return Received(name, title, 0, "is here already, and was left as it is")

    folder.mkdir()
    atomic.create(folder / "statement.md", statement)
    (home / "submissions" / name).mkdir(parents=True, exist_ok=True)
    path = home / "problems" / f"{name}.yaml"
    writer = CaseWriter(
        Problem(name, path, Group("", ())).with_authoring(case_folder=home / "cases" / name)
    )
    tests = [] if sent.interactive else sent.tests
    with writer.locked():
        for number, (given, answer) in enumerate(tests, 1):
            writer.put(f"sample-{number}", Blob.of(given), Blob.of(answer))
    spec = {
        "title": title,
        "statement": f"{name}/statement.md",
        "time_limit": f"{sent.milliseconds}ms",
        "memory_limit": f"{sent.megabytes}MiB",
    }
    atomic.create(path, yaml.safe_dump(spec, allow_unicode=True, sort_keys=False).encode())
    note = "is interactive: its samples are no cases, and it needs an interactor"
    return Received(name, title, len(tests), note if sent.interactive else "")
