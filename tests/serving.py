"""A real `judge serve` on loopback, and clients for it."""

import base64
import contextlib
import json
import re
import signal
import time
from datetime import UTC, datetime

import httpx
from programs import wait_until

from judge.report.export import zipped

API = "/api/contests/cup"


def moment(seconds_from_now):
    return datetime.fromtimestamp(time.time() + seconds_from_now, UTC).isoformat()


def write_set(ws, started=60, rules="duration: 2h\nscoring: icpc\n", problems="t"):
    """The set `cup`, which began `started` seconds ago."""
    ws.write("sets/cup.yaml", f"problems: [{problems}]\nstart: {moment(-started)}\n{rules}")


def make_accounts(ws, *names):
    made = ws.json("accounts", "cup", *names)["accounts"]
    made += ws.json("accounts", "cup", "--admin")["accounts"]
    return {one["name"]: one["password"] for one in made}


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
    def __init__(self, process, passwords):
        line = process.stdout.readline()
        assert line, process.stderr.read()
        self.process, self.passwords = process, passwords
        self.link = json.loads(line)["url"]
        self.url = self.link.partition("/?")[0].rstrip("/")

    def client(self, name=None):
        """With a session for the pages, and HTTP Basic for the API."""
        auth = name and (name, self.passwords[name])
        client = Client(base_url=self.url, auth=auth, timeout=120, trust_env=False)
        if name:
            assert client.form("/login", name=name, password=auth[1]).status_code == 303
            client.key = re.search(r'name="key" value="(\w+)"', client.get("/").text)[1]
        return client

    def owner(self):
        client = self.client()
        assert client.get(self.link).status_code == 303
        client.read_key()
        return client


@contextlib.contextmanager
def serving(ws, *args, passwords=None, **options):
    with ws.start("serve", *args, "--port", "0", "--json", **options) as process:
        try:
            yield Server(process, passwords)
        finally:
            process.send_signal(signal.SIGTERM)
            errors = process.communicate(timeout=60)[1]
            assert "Traceback" not in errors, errors[-3000:]
