"""The server stays open, whatever some of its clients send or fail to send."""

import base64
import bz2
import contextlib
import os
import re
import resource
import select
import signal
import socket
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from programs import ADD, wait_until
from serving import API, ManualClock, serving, serving_process

from judge.errors import JudgingError, UsageError
from judge.web import connections
from judge.workers import TooCostly, Workers

pytestmark = pytest.mark.usefixtures("full_sandbox")
STALLED = {
    "silent": b"",
    "half of the headers": b"GET /login HTTP/1.1\r\nHost: a\r\nX: ",
    "half of the body": b"POST /login HTTP/1.1\r\nHost: a\r\nContent-Length: 4000\r\n\r\nname=",
    "kept alive": b"GET /api/ HTTP/1.1\r\nHost: a\r\n\r\n",
    "never reads": b"GET /static/judge.css HTTP/1.1\r\nHost: a\r\n\r\n" * 150,
}


@pytest.fixture
def connect():
    """Opens a connection to a server, and sends it some bytes."""
    with contextlib.ExitStack() as stack:

        def opened(server, data):
            raw = stack.enter_context(socket.socket())
            raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            raw.settimeout(60)
            raw.connect(("127.0.0.1", int(server.url.rpartition(":")[2])))
            with contextlib.suppress(ConnectionError):
                raw.sendall(data)
            return raw

        yield opened


def is_dropped(raw):
    """It reads nothing. It sends one byte, which a closed socket answers with a reset."""
    with contextlib.suppress(ConnectionError):
        raw.send(b"x")  # a space would be refused at once, as the start of a wrong request
    events = select.poll()
    events.register(raw, select.POLLHUP)
    return bool(events.poll(0))


def feed_request(name, logins):
    login = base64.b64encode(f"{name}:{logins[name]}".encode()).decode()
    return (
        f"GET {API}/event-feed HTTP/1.1\r\nHost: a\r\nAuthorization: Basic {login}\r\n\r\n".encode()
    )


def few_descriptors():
    resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))


def test_stalled_connections_keep_nobody_out(ws, logins, connect):
    with serving_process(ws, "cup", "-j1", passwords=logins, preexec_fn=few_descriptors) as server:
        for kind, data in STALLED.items():
            held = [connect(server, data) for _ in range(40 if kind == "never reads" else 150)]
            ann = server.client("ann")
            assert ann.verdict(ann.submit(ADD)) == "AC", kind
            # Nobody has waited for a time-out. Which connections made room depends on when each
            # fell silent, so on a busy machine the very last may be among them.
            assert not all(map(is_dropped, held[-20:])), kind


def test_feeds_that_fill_the_server_keep_nobody_out(ws, logins, connect):
    with serving_process(ws, "cup", "-j1", passwords=logins, preexec_fn=few_descriptors) as server:
        for name in ("ann", "bo") * 16:
            assert b" 200 " in connect(server, feed_request(name, logins)).recv(100)
        assert server.client("admin").get("/admin").status_code == 200


def test_a_stalled_connection_is_timed_out_and_a_live_one_is_not(ws, logins, connect, monkeypatch):
    monkeypatch.setattr(connections, "time", network := ManualClock())
    with serving(ws, "cup", passwords=logins) as server:
        feed = connect(server, feed_request("ann", logins))
        head = b"POST /login HTTP/1.1\r\nHost: a\r\nContent-Length: 99999999\r\n\r\n"
        steady = connect(server, head)
        held = [connect(server, data) for data in STALLED.values()]
        admin, began = server.client("admin"), network.now()

        def all_are_dropped():
            steady.sendall(b"x" * 1000)
            admin.api()  # by its reply, the server has read those bytes
            network.advance(1)
            dropped = [is_dropped(raw) for raw in held]  # each gets its trickle
            assert network.now() - began >= connections.PATIENCE or not any(dropped)
            return all(dropped)

        wait_until(all_are_dropped)
        assert not is_dropped(steady)
        admin.form("/clarifications", text="STILL-HERE")
        assert any(b"STILL-HERE" in line for line in feed.makefile("rb"))


def test_bytes_after_the_last_request_end_its_reply_without_a_traceback(ws, logins, connect):
    request = feed_request("ann", logins).replace(b"Host:", b"Connection: close\r\nHost:")
    with serving(ws, "cup", passwords=logins) as server:
        feed = connect(server, request)
        assert b" 200 " in feed.recv(100)
        wait_until(lambda: is_dropped(feed))


def test_stopping_during_an_upload_hangs_up_without_a_traceback(ws, logins, connect):
    with serving(ws, "cup", passwords=logins) as server:
        stalled = connect(server, STALLED["half of the body"])
        server.client("ann")  # by now the server has read that half
    assert stalled.recv(100) == b""


def test_the_limit_on_feeds_holds_when_they_come_at_once(ws, logins, connect):
    with serving(ws, "cup", passwords=logins) as server:
        ann, request = server.client("ann"), feed_request("ann", logins)
        ann.api()
        feeds = [connect(server, request[:-1]) for _ in range(60)]
        for raw in feeds:
            raw.sendall(request[-1:])
        assert sorted(raw.recv(12)[-3:] for raw in feeds) == [b"200"] * 20 + [b"429"] * 40
        for raw in feeds:
            raw.close()
        wait_until(lambda: ann.get(f"{API}/event-feed?stream=false").status_code == 200)


def test_one_teams_stuck_uploads_hold_up_nobody_else(ws, logins):
    with serving_process(ws, "cup", passwords=logins) as server, ThreadPoolExecutor(50) as threads:
        ann, bo = server.client("ann"), server.client("bo")
        worker = the_worker(server)
        os.kill(worker, signal.SIGSTOP)  # as if it had been given something endless
        try:
            offers = [threads.submit(ann.offer, ADD) for _ in range(50)]
            wait_until(lambda: sum(offer.done() for offer in offers) == 30)
            assert {offer.result().status_code for offer in offers if offer.done()} == {429}
            assert ann.get("/scoreboard").status_code == 200
            assert bo.verdict(bo.submit(ADD)) == "AC"
        finally:
            os.kill(worker, signal.SIGCONT)
        assert 201 in [offer.result().status_code for offer in offers]


def the_worker(server):
    def is_worker(child):
        with open(f"/proc/{child}/cmdline") as file:
            return "judge.workers" in file.read()

    pid = server.process.pid
    with open(f"/proc/{pid}/task/{pid}/children") as file:
        (found,) = filter(is_worker, file.read().split())
    return int(found)


def test_an_archive_that_would_fill_the_memory_is_refused(ws, logins):
    header = tarfile.TarInfo("name")
    header.type, header.size = tarfile.GNUTYPE_LONGNAME, 2 << 30
    bomb = bz2.compress(header.tobuf(tarfile.GNU_FORMAT)) + bz2.compress(bytes(1 << 20)) * 2048
    with serving_process(ws, "cup", passwords=logins) as server:
        ann = server.client("ann")
        reply = ann.form("/problems/t/submit", files={"files": ("a.tar.bz2", bomb)})
        assert (reply.status_code, "what you sent takes" in reply.text) == (400, True)
        assert ann.verdict(ann.submit(ADD)) == "AC"


def test_a_worker_is_stopped_at_its_limit_and_replaced():
    with Workers(seconds=0.5) as workers:
        with pytest.raises(TooCostly):
            workers.call(re.findall, "(a+)+b", "a" * 28)
        with pytest.raises(JudgingError):
            workers.call(os._exit, 1)
        with pytest.raises(UsageError, match="mine"):
            workers.call(exec, "from judge import UsageError; raise UsageError('mine')", {})
        assert workers.call(os.getpid) == workers.call(os.getpid) != os.getpid()
