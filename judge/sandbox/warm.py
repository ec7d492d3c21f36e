"""A Python interpreter that stays in its own sandbox, and forks each run of one program.

It gives a result only for a run that ends by itself, soon and within its limits. For any other it
raises NeedsColdRun, and the caller repeats the run as a new process (a cold run), which decides.
"""

import _socket
import contextlib
import math
import os
import struct
import tempfile
import time
from pathlib import Path

from judge.sandbox import process, scratch
from judge.sandbox.blob import Blob
from judge.sandbox.client import Sandbox
from judge.sandbox.launcher.meter import folder_bytes
from judge.sandbox.launcher.wire import STDERR_KEPT
from judge.sandbox.spec import RunResult, RunSpec

_PATIENCE = 1  # seconds to wait for a forked run
_LOOK_EVERY = 0.1
_REQUEST = 1 << 16  # the most bytes of arguments that the fork server reads
_UNCOUNTED = 64 << 20  # bytes; more than all of CPython or PyPy takes as it starts


class NeedsColdRun(Exception):
    """The run must be repeated as a new process, and this interpreter cannot be used again."""


class WarmSandbox(Sandbox):
    """A sandbox whose launcher makes one long run: `forkserver.py`.

    `start` and `finish` talk to that server, and not to the launcher. All of its forks share one
    folder, which is emptied before each.
    """

    def boot(self, spec: RunSpec) -> None:
        """Starts the server. `spec.argv` is only the interpreter, its flags and the main file."""
        *command, main = spec.argv
        server = Path(__file__).with_name("forkserver.py").read_text()
        endless = spec._replace(cpu=math.inf, idle=math.inf, look_every=_LOOK_EVERY)
        self._spec, self._folder = spec, tempfile.mkdtemp(dir=self._top)
        self._requests, theirs = process.socket_pair(_socket.SOCK_SEQPACKET)
        self._requests.settimeout(min(_PATIENCE, spec.cpu / 4))
        try:
            unread = Blob.empty()
            argv = (*command, "-c", server, main)
            super().start(endless._replace(argv=argv), theirs.fileno(), unread.descriptor)
        finally:
            theirs.close()

    def _renew_folder(self) -> None:
        for entry in list(os.scandir(self._folder)):
            if entry.is_dir(follow_symlinks=False):
                scratch.remove(entry.path)
            else:
                os.unlink(entry.path)

    def start(
        self, spec: RunSpec, stdin: int, stdout: int, has_files: bool = False, echo: int = -1
    ) -> None:
        if not has_files:
            self._renew_folder()
        self._stdout, self._began = stdout, time.monotonic()
        self._stderr, writer = map(Blob, os.pipe())
        os.set_blocking(self._stderr.descriptor, False)
        request = b"\0".join([b"run", *map(os.fsencode, spec.argv[len(self._spec.argv) :])])
        streams = struct.pack("3i", stdin, stdout, writer.descriptor)
        if len(request) > _REQUEST:
            raise NeedsColdRun
        try:
            self._requests.sendmsg([request], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)])
        except OSError:
            raise NeedsColdRun from None

    def finish(self) -> RunResult:
        try:
            status, peak = map(int, self._requests.recv(64).split())
        except (OSError, ValueError):  # it is too slow, or the interpreter is gone
            raise NeedsColdRun from None
        ended, memory, errors = time.monotonic(), peak << 10, b""
        written = os.fstat(self._stdout).st_size + folder_bytes(self._folder)
        with contextlib.suppress(BlockingIOError):
            errors = os.read(self._stderr.descriptor, STDERR_KEPT + 1)
        # A fork is not charged for the interpreter's pages that it leaves alone. A new process is.
        is_within = memory + _UNCOUNTED <= self._spec.memory and written <= self._spec.output
        if not (os.WIFEXITED(status) and is_within and len(errors) <= STDERR_KEPT):
            raise NeedsColdRun
        return RunResult(
            status=os.WEXITSTATUS(status),
            stopped=None,
            cpu_time=0,  # no time from here is reported
            wall_time=ended - self._began,
            idle=0,
            ended=ended,
            memory=memory,
            written=written,
            stderr=errors,
        )

    def close(self) -> None:
        super().close()
        if hasattr(self, "_requests"):  # it may not have been booted
            self._requests.close()
