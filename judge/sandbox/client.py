"""The judge's side of the conversation with one launcher."""

import _socket
import contextlib
import os
import tempfile
import time
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from judge import shortcuts
from judge.errors import JudgingError
from judge.sandbox import process, rlimits, scratch
from judge.sandbox.launcher import wire
from judge.sandbox.spec import Confinement, RunResult, RunSpec, Stop

_CLOCK_SLACK = 1  # seconds; file systems keep coarse times


def _died() -> JudgingError:
    advice = rlimits.unusual() or "judge again, and see `judge doctor` if it keeps happening"
    return JudgingError(f"the sandbox's launcher died; {advice}")


class Sandbox:
    """Runs one program at a time, each in a folder that holds nothing of the run before.

    Call `start`, and then `finish` for the result. To give the run files, first put them into
    `next_folder()`, and pass `has_files`. What the run left stays in `folder` until the next start.

    After any error the state of the launcher is unknown, so the sandbox is marked `broken`, and the
    pool replaces it.
    """

    def __init__(self, top: Path) -> None:
        self._top = top
        self._folder = ""
        self._needs_new_folder = True
        self._is_new = self._resized = False
        self._started = 0.0
        self.broken = False
        self._keeper, self._channel = process.take()

    @cached_property
    def _greeting(self) -> Any:
        """The launcher's first message: its process id, and then the fields of `Confinement`."""
        return self._receive()

    @property
    def pid(self) -> int:
        return int(self._greeting[0])

    @property
    def confinement(self) -> Confinement:
        return Confinement(*self._greeting[1:])

    @property
    def folder(self) -> Path:
        """The folder of the run that has just ended."""
        return Path(self._folder)

    @property
    def touched(self) -> bool:
        """Whether the run that has just ended made, removed or resized a file in its folder."""
        return self._resized or os.stat(self._folder).st_mtime > self._started - _CLOCK_SLACK

    @property
    def is_littered(self) -> bool:
        """Whether the run that has just ended left anything in its folder."""
        return self._needs_new_folder

    def next_folder(self) -> Path:
        """Returns the empty folder of the next run, for the caller to put files in."""
        self._renew_folder()
        return self.folder

    def _renew_folder(self) -> None:
        # A folder that its run left empty is used again, which is much cheaper than a new one.
        if self._needs_new_folder or not shortcuts.enabled():
            if self._folder:
                scratch.remove(self._folder)
            self._folder = tempfile.mkdtemp(dir=self._top)
            self._is_new = True
        self._needs_new_folder = True

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """Marks the sandbox as broken if the block raises, since a run may then still be going."""
        try:
            yield
        except BaseException:
            self.broken = True
            raise

    def start(
        self, spec: RunSpec, stdin: int, stdout: int, has_files: bool = False, echo: int = -1
    ) -> None:
        """Starts a run on these descriptors. `echo` gets a live copy of all of standard error."""
        self._request(spec, (stdin, stdout, echo) if echo >= 0 else (stdin, stdout), has_files, 1)

    def start_series(self, spec: RunSpec, streams: list[tuple[int, int]]) -> None:
        """Asks for one run on each input and output. The launcher may stop after any of them."""
        self._request(spec, sum(streams, ()), has_files=False, runs=len(streams))

    def _request(self, spec: RunSpec, streams: tuple[int, ...], has_files: bool, runs: int) -> None:
        """Sends a request. A launcher that is found dead is replaced once."""
        if not has_files:
            self._renew_folder()
        if has_files or self._is_new:
            os.utime(self._folder, (0, 0))  # so that `touched` sees the run's changes alone
        self._is_new, self._started = False, time.time()
        request = spec._asdict()
        request |= {"folder": self._folder, "has_files": has_files, "runs": runs}
        request["env"] = {"HOME": self._folder, "TMPDIR": self._folder, **spec.env}
        for _ in range(2):
            self._greeting  # noqa: B018 (read it now, or it would be taken for the result)
            try:
                return wire.send(self._channel, request, streams)
            except ConnectionError:  # it died while idle, so no run is lost
                self._restart()
        self.broken = True
        raise _died()

    def _restart(self) -> None:
        self._reap()
        del self._greeting
        self._keeper, self._channel = process.take()

    def fileno(self) -> int:
        """Returns a descriptor to poll: it is readable once `finish` will not block."""
        return self._channel.fileno()

    def finish(self) -> RunResult:
        """Waits for the run to end. Raises JudgingError if the launcher failed."""
        return self.finish_series()[0]

    def finish_series(self) -> list[RunResult]:
        results = self._receive()["results"]
        for result in results:
            self._needs_new_folder, self._resized = result.pop("littered"), result.pop("resized")
            result["stopped"] = Stop(result["stopped"]) if result["stopped"] else None
        return [RunResult(**result) for result in results]

    def cancel(self) -> None:
        """Stops the run in progress, if any. Any thread may call this."""
        with contextlib.suppress(OSError):
            wire.send(self._channel, None)

    def hang_up(self) -> None:
        """Makes the launcher stop its run and exit. Any thread may call this."""
        with contextlib.suppress(OSError):
            self._channel.shutdown(_socket.SHUT_RDWR)

    def close(self) -> None:
        self._reap()
        if self._folder:
            scratch.remove(self._folder)

    def _reap(self) -> None:
        self.hang_up()
        with contextlib.suppress(ChildProcessError):  # where SIGCHLD is ignored
            os.waitpid(self._keeper, 0)
        self._channel.close()

    def _receive(self) -> Any:
        try:
            reply = wire.receive(self._channel)[0]
        except (EOFError, ConnectionError):
            self.broken = True
            raise _died() from None
        if "error" in reply:
            self.broken = True
            advice = rlimits.shortage(OSError(reply["errno"], reply["error"])) or rlimits.unusual()
            text = f"the sandbox could not run the program: {reply['error']}"
            raise JudgingError(f"{text}; {advice}" if advice else text)
        return reply
