"""Opens the listening socket, and runs the application on uvicorn until it is told to stop."""

import asyncio
import errno
import socket
from types import FrameType

import uvicorn

from judge.errors import UsageError
from judge.web.app import application
from judge.web.connections import GRACE, PATIENCE, Connection, Connections
from judge.web.site import Site
from judge.workflows.contest.contest import Contest

_BACKLOG = 4096
_SEND_BUFFER = 128 << 10


class Server(uvicorn.Server):
    """uvicorn's server for one contest, except that `Connections` accepts its connections."""

    def __init__(self, contest: Contest, listener: socket.socket, public: bool) -> None:
        site = Site(contest, listener.getsockname()[1], public)
        config = uvicorn.Config(
            application(site),
            log_level="error",
            loop="asyncio",
            http=Connection,
            ws="none",
            server_header=False,
            timeout_keep_alive=PATIENCE,
            timeout_graceful_shutdown=GRACE,
        )
        super().__init__(config)
        self.contest, self._site, self._listener = contest, site, listener

    @property
    def link(self) -> str:
        """The address to open in a browser. For a workspace, it holds the owner's token."""
        host, port = self._listener.getsockname()[:2]
        if host in ("0.0.0.0", "::"):
            host = socket.gethostname()
        url = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
        return f"{url}?token={self._site.logins.token}" if self.contest.is_alone else url

    def run_until_stopped(self) -> None:
        """Answers requests until SIGINT or SIGTERM comes, or another thread calls `stop`."""
        self.run(sockets=[])

    def stop(self) -> None:
        self._site.stopping.set()  # which ends the event feeds
        self.should_exit = True

    async def main_loop(self) -> None:
        connections = Connections(self._new_connection, self.server_state.connections)
        async with asyncio.TaskGroup() as tasks:
            accepting = tasks.create_task(connections.accept(self._listener))
            expiring = tasks.create_task(connections.expire())
            await super().main_loop()
            accepting.cancel()
            expiring.cancel()
        self._listener.close()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        super().handle_exit(sig, frame)  # first, since it forces an exit if already stopping
        self.stop()

    def _new_connection(self) -> Connection:
        state = self.lifespan.state
        return Connection(config=self.config, server_state=self.server_state, app_state=state)


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except (OSError, OverflowError, TypeError) as error:
        is_taken = isinstance(error, OSError) and error.errno == errno.EADDRINUSE
        cause = "the port is taken" if is_taken else str(error).partition(" (while")[0]
        advice = "check --host and --port; --port 0 takes a free one"
        raise UsageError(f"cannot listen on {host}:{port}: {cause}; {advice}") from None
    # Without it, a reply's body waits 40 ms for its header to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # Left alone, the kernel takes in megabytes of a reply, and hides whether it is being read.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER)
    return listener
