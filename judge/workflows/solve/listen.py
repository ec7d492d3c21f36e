"""Receives problems from the Competitive Companion browser extension."""

import collections
import contextlib
import itertools
import os
import queue
import re
import threading
from collections.abc import Iterator
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import yaml

from judge.authoring.scaffold import INPUT_EXAMPLE
from judge.authoring.templates import start_solutions
from judge.cases.case_set import CaseSet
from judge.errors import UsageError
from judge.files import atomic
from judge.formats import companion, short_ids, workspace
from judge.formats.companion import SentProblem
from judge.formats.spec.named_files import is_plain_name
from judge.model import MIB, Group, Problem
from judge.names import clipped
from judge.sandbox.blob import Blob
from judge.text import without_accents

PORTS = (10043, 10045, 10042, 6174, 4244, 1327, 27121)  # the extension posts to each of these
MAX_BODY = 16 * MIB
_LOCAL_HOST = re.compile(r"(localhost|127\.0\.0\.1)(:\d+)?")
_EXTENSION = re.compile(r"(chrome|moz|safari-web)-extension://.*")


class Received(NamedTuple):
    """What was saved of one problem that arrived."""

    problem: str
    title: str
    cases: int
    message: str  # a line for each thing that was not done as it was sent
    files: dict[str, str]  # as in the spec
    folder: Path  # submissions/ID/
    solutions: list[Path]


class Listener(ThreadingHTTPServer):
    """Takes problems on the loopback address, and queues them in the order in which they came."""

    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.arrivals: queue.Queue[SentProblem] = queue.Queue()
        self.turn = threading.Lock()

    def receive(self, home: Path, once: bool) -> Iterator[Received]:
        """Saves each problem that comes. With `once`, stops after the first whole batch."""
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        batches: collections.Counter[str] = collections.Counter()
        rounds: dict[str, str] = collections.defaultdict(lambda: os.urandom(4).hex())
        try:
            while True:
                received = save(home, sent := self.arrivals.get())
                short_ids.note_received(home, rounds[sent.batch], received.problem)
                yield received
                batches[sent.batch] += 1
                if batches[sent.batch] >= sent.batch_size:
                    if once:
                        return
                    del batches[sent.batch], rounds[sent.batch]
        finally:
            self.shutdown()

    def handle_error(self, request: object, client_address: object) -> None:
        """Prints nothing, since a sender that hangs up is no fault of the user's."""


def listener(port: int | None) -> Listener:
    """Listens on `port`, or else on the first of the extension's ports that is free."""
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
        with self.server.turn:  # Otherwise the sender's next problem could overtake this one.
            try:
                self.send_response(status or HTTPStatus.OK)
                self.send_header("Content-Length", "0")
                self.end_headers()
            finally:
                if sent:
                    self.server.arrivals.put(sent)

    def _objection(self) -> HTTPStatus | None:
        """Returns the status with which to refuse a request, or None to accept it.

        Any web page can post to a local port. But the browser then names the page as the origin,
        and sends JSON only if the server has agreed to it first, which this one never does.
        """
        origin, length = self.headers.get("Origin"), self.headers.get("Content-Length", "")
        if not _LOCAL_HOST.fullmatch(self.headers.get("Host", "")):
            return HTTPStatus.FORBIDDEN
        if origin is not None and not _EXTENSION.fullmatch(origin):
            return HTTPStatus.FORBIDDEN
        if self.headers.get_content_type() != "application/json":
            return HTTPStatus.UNSUPPORTED_MEDIA_TYPE
        if not length.isdecimal() or len(length) > 18:
            return HTTPStatus.LENGTH_REQUIRED
        return HTTPStatus.REQUEST_ENTITY_TOO_LARGE if int(length) > MAX_BODY else None

    def log_message(self, format: str, *args: object) -> None:
        """Logs nothing, since each problem that arrives is reported."""


def save(home: Path, sent: SentProblem) -> Received:
    """Writes a problem's spec, statement and samples into a workspace, and overwrites nothing.

    The id comes from the title. If another problem has that id, a number is added. A problem that
    was received before, which has the same title and address, is left as it is.
    """
    title = " ".join(sent.name.replace("\0", " ").split())[:200]
    stem = re.sub(r"[\W_]+", "-", without_accents(title).lower())[:50].strip("-") or "problem"
    statement = f"{title}\n\n{sent.url}\n".encode()
    (home / "problems").mkdir(exist_ok=True)
    for name in itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2))):
        folder = home / "problems" / name
        if not (workspace.specs(home, name) or folder.exists() or (home / "cases" / name).exists()):
            break
        with contextlib.suppress(OSError):
            if (folder / "statement.md").read_bytes() == statement and workspace.specs(home, name):
                note = "is here already, and was left as it is"
                return _received(home, name, title, cases=0, notes=[note], files={})

    folder.mkdir()
    atomic.create(folder / "statement.md", statement)
    path = home / "problems" / f"{name}.yaml"
    cases = CaseSet(
        Problem(name, path, Group("", ())).with_authoring(case_folder=home / "cases" / name)
    )
    tests = [] if sent.interactive else sent.tests
    with cases.batch() as batch:
        for number, (given, answer) in enumerate(tests, 1):
            batch.add(f"sample-{number}", Blob.of(given), Blob.of(answer))
    files, notes = _files(sent)
    spec: dict[str, object] = {
        "title": title,
        "statement": f"{name}/statement.md",
        "time_limit": f"{sent.milliseconds}ms",
        "memory_limit": f"{sent.megabytes}MiB",
    }
    if files:
        spec["files"] = files
    text = yaml.safe_dump(spec, allow_unicode=True, sort_keys=False)
    atomic.create(path, f"{text}\n{INPUT_EXAMPLE}".encode())
    return _received(home, name, title, cases=len(tests), notes=notes, files=files)


def _received(
    home: Path, name: str, title: str, *, cases: int, notes: list[str], files: dict[str, str]
) -> Received:
    return Received(
        problem=name,
        title=title,
        cases=cases,
        message="\n".join(notes),
        files=files,
        folder=home / "submissions" / name,
        solutions=start_solutions(home, name),
    )


def _files(sent: SentProblem) -> tuple[dict[str, str], list[str]]:
    """Returns the spec's `files`, and a note on each thing that the spec cannot say."""
    if sent.interactive:
        return {}, ["is interactive: its samples are no cases, and it needs an interactor"]
    files: dict[str, str] = {}
    notes = []
    for part, (kind, name) in (("input", sent.input), ("output", sent.output)):
        if kind in ("", "stdin", "stdout"):
            continue
        if kind == "regex":
            fault = f"names its {part} file by a pattern"
        elif kind != "file":
            fault = f"has an {part} of the unknown type {clipped(kind, 15)!r}"
        elif not is_plain_name(name) or name in files.values():
            fault = f"has an unusable {part} file, {clipped(name, 15)!r}"
        else:
            files[part] = name
            continue
        notes.append(f"{fault}: standard {part} is used")
    return files, notes
