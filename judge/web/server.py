"""Listens, and runs the application on uvicorn until it is told to stop."""

import errno
import socket
from collections.abc import Callable
from types import FrameType

import uvicorn

from judge.errors import UsageError
from judge.web.app import application
from judge.web.site import Site
from judge.workflows.contest.contest import Contest

_CONNECTIONS = 2000


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=_CONNECTIONS)
    except (OSError, OverflowError, TypeError) as error:
        is_taken = isinstance(error, OSError) and error.errno == errno.EADDRINUSE
        cause = "the port is taken" if is_taken else str(error).partition(" (while")[0]
        mend = "check --host and --port; --port 0 takes a free one"
        raise UsageError(f"cannot listen on {host}:{port}: {cause}; {mend}") from None
    # Without it, a reply's body waits 40 ms for its header to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(
    contest: Contest, listener: socket.socket, public: bool, announce: Callable[[str], None]
) -> None:
    """`announce` gets the link to open."""
    host, port = listener.getsockname()[:2]
    site = Site(contest, port, public)

    class Server(uvicorn.Server):
        def handle_exit(self, sig: int, frame: FrameType | None) -> None:
            site.stopping.set()  # which ends the feeds
            super().handle_exit(sig, frame)

    config = uvicorn.Config(
        application(site),
        log_level="error",
        ws="none",
        server_header=False,
        limit_concurrency=_CONNECTIONS,
        timeout_keep_alive=15,
        timeout_graceful_shutdown=2,
    )
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    url = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
    announce(f"{url}?token={site.logins.token}" if contest.is_alone else url)
    Server(config).run([listener])
