"""`judge serve` on loopback, and clients for it.

Use `serving`. It runs the command's own server in a thread of the test's process, which is cheap
enough for each test to have one, and gives it a clock that stands still until the test moves it:

    write_set(ws, rules="duration: 2h\\nfreeze: 1h\\n")
    with serving(ws, "cup", passwords=make_accounts(ws, "ann")) as server:
        ann = server.client("ann")
        server.clock.set(server.timetable.end - 1)
        assert ann.verdict(ann.submit(ADD)) == "AC"
        server.clock.advance(86400)

Its warnings go to pytest's `caplog`. Use `serving_process` only where the process is the point:
for a signal, a resource limit or the environment. That one runs on the machine's clock.
"""

import argparse
import asyncio
import base64
import contextlib
import functools
import json
import logging.handlers
import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from unittest import mock

import argon2
import httpx
from programs import wait_until

from judge.cli import serve
from judge.model.contest import OWNER
from judge.report.export import zipped
from judge.store.contest import ContestStore
from judge.workers import Workers
from judge.workflows.contest import accounts, contest
from judge.workflows.contest.clock import Clock

API = "/api/contests/cup"


class ManualClock(Clock):
    """Stands still until it is moved. Whatever polls by it does so every 20 ms."""

    def __init__(self):
        self._now, self._elapsed = time.time(), 0

    def now(self):
        return self._now

    def monotonic(self):
        return self._elapsed

    async def sleep(self, seconds):
        await asyncio.sleep(0.02)

    def set(self, unix_time):
        """Going forward lets that much time pass, also for the rate limits."""
        self._elapsed += max(unix_time - self._now, 0)
        self._now = unix_time

    def advance(self, seconds):
        self.set(self._now + seconds)


def iso(unix_time):
    return datetime.fromtimestamp(unix_time, UTC).isoformat()


def write_set(ws, started=60, rules="duration: 2h\nscoring: icpc\n", problems="t"):
    """The set `cup`, which began `started` seconds ago, or up to a second more."""
    start = iso(int(time.time()) - started)
    ws.write("sets/cup.yaml", f"problems: [{problems}]\nstart: {start}\n{rules}")


def make_accounts(ws, *names):
    """The passwords of these new teams of `cup`, and of `admin`. Their hashes are cheap ones."""
    cheap = argon2.PasswordHasher(time_cost=1, memory_cost=8, parallelism=1)
    store = ContestStore(ws.path, ws.path / "sets/cup.yaml")
    with store, mock.patch.object(accounts, "_HASHER", cheap):
        made = accounts.make(store, list(names), admin=False)
        made += accounts.make(store, ["admin"], admin=True)
    return {login.name: login.password for login in made}


class Client(httpx.Client):
    key = ""

    def form(self, path, files=None, **fields):
        return self.post(path, data={"key": self.key, **fields}, files=files)

    def read_key(self):
        self.key = re.search(r'name="key" value="(\w+)"', self.get("/problems/t").text)[1]

    def api(self, path=""):
        reply = self.get(API + path)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def offer(self, source, name="a.py", **fields):
        files = source if isinstance(source, dict) else {name: source.encode()}
        data = {"problem_id": "t", "language_id": "python3"} | fields
        data["files"] = [{"data": base64.b64encode(zipped(files)).decode()}]
        return self.post(f"{API}/submissions", json=data)

    def submit(self, source, **fields):
        reply = self.offer(source, **fields)
        assert reply.status_code == 201, reply.text
        return reply.json()["id"]

    def verdict(self, number):
        (found,) = wait_until(lambda: self.api(f"/judgements?submission_id={number}"))
        return found["judgement_type_id"]

    def feed(self):
        return [
            json.loads(line) for line in self.get(f"{API}/event-feed?stream=false").iter_lines()
        ]


class Server:
    def __init__(self, link, passwords):
        self.link, self.passwords = link, passwords
        self.url = link.partition("/?")[0].rstrip("/")
        self._clients = []

    def client(self, name=None):
        """With a session for the pages, and HTTP Basic for the API."""
        auth = name and (name, self.passwords[name])
        # There is no TLS here, and loading the certificates takes longer than most tests.
        client = Client(base_url=self.url, auth=auth, timeout=120, trust_env=False, verify=False)
        self._clients.append(client)
        if name:
            assert client.form("/login", name=name, password=auth[1]).status_code == 303
            client.key = re.search(r'name="key" value="(\w+)"', client.get("/").text)[1]
        return client

    def owner(self):
        client = self.client()
        assert client.get(self.link).status_code == 303
        client.read_key()
        return client

    def close(self):
        for client in self._clients:
            client.close()


class ThreadServer(Server):
    def __init__(self, server, passwords):
        super().__init__(server.link, passwords)
        self.contest, self.clock = server.contest, server.contest.clock

    @property
    def timetable(self):
        """The Unix times of the `start`, the `freeze`, the `end` and the `thaw`."""
        return self.contest.view(OWNER).timetable


class ProcessServer(Server):
    def __init__(self, process, passwords):
        line = process.stdout.readline()
        assert line, process.stderr.read()
        super().__init__(json.loads(line)["url"], passwords)
        self.process = process


@contextlib.contextmanager
def serving(ws, *args, passwords=None, clock=None):
    """`args` are those of `judge serve`. Pass an earlier server's `clock` to start it again."""
    serve.configure(parser := argparse.ArgumentParser())
    parsed = parser.parse_args([*args, "--port", "0", "--json"])
    workers = contextlib.nullcontext(_shared_workers())
    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.chdir(ws.path))
        with mock.patch.object(contest, "Workers", return_value=workers):
            server = stack.enter_context(serve.opened(parsed, clock or ManualClock()))
        stack.enter_context(_no_tracebacks())
        ending = stack.enter_context(ThreadPoolExecutor(1)).submit(server.run_until_stopped)
        stack.callback(ending.result, 60)
        stack.callback(server.stop)
        yield stack.enter_context(contextlib.closing(ThreadServer(server, passwords)))


@contextlib.contextmanager
def serving_process(ws, *args, passwords=None, **options):
    with ws.start("serve", *args, "--port", "0", "--json", **options) as process:
        try:
            with contextlib.closing(ProcessServer(process, passwords)) as server:
                yield server
        finally:
            process.send_signal(signal.SIGTERM)
            errors = process.communicate(timeout=60)[1]
            assert "Traceback" not in errors, errors[-3000:]


@functools.cache
def _shared_workers():
    """Starting a worker costs more than the rest of a server. It ends with the tests' process."""
    return Workers()


@contextlib.contextmanager
def _no_tracebacks():
    log = logging.handlers.BufferingHandler(capacity=1 << 30)
    loggers = [logging.getLogger(name) for name in ("uvicorn.error", "asyncio")]
    for logger in loggers:
        logger.addHandler(log)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeHandler(log)
    assert not [log.format(record) for record in log.buffer if record.exc_info]
