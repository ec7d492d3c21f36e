"""One run, from its start until the last of its processes is gone."""

from __future__ import annotations

import os
import select
import time

from judge.sandbox.launcher import wire
from judge.sandbox.launcher.meter import Meter, descendants, folder_bytes
from judge.sandbox.launcher.spawn import Spawner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SIGKILL, _SIGXFSZ = 9, 25
_STDERR_HEAD = 4 << 10
_STDERR_TAIL = wire.STDERR_KEPT - _STDERR_HEAD


def kill_group(group: int) -> None:
    try:
        os.killpg(group, SIGKILL)
    except (ProcessLookupError, PermissionError):
        pass


def kill_all(group: int, meter: Meter | None = None) -> None:
    """Ends and reaps every process below this one."""
    kill_group(group)
    while True:
        try:
            pid, _, usage = os.wait4(-1, os.WNOHANG)
            if not pid:
                _kill_strays(group)
                pid, _, usage = os.wait4(-1, 0)
        except ChildProcessError:
            return
        if meter:
            meter.add_ended(usage)


def _kill_strays(group: int) -> None:
    """Kills the descendants that have left the group, as they can without seccomp."""
    for pid in descendants(os.getpid()):
        try:
            if os.getpgid(pid) != group:
                os.kill(pid, SIGKILL)
        except OSError:
            pass


class Run:
    """Starts a program when it is made. The run is over when that first process ends."""

    def __init__(
        self, spawner: Spawner, spec: wire.Request, stdin: int, stdout: int, echo: int = -1
    ) -> None:
        self._spawner, self._spec, self._stdout, self._echo = spawner, spec, stdout, echo
        self._given_bytes = folder_bytes(spec.folder) if spec.has_files else 0
        # We hold the writing end open too, or its closing would cost each run one more wake-up.
        self._stderr, self._writer = os.pipe()
        self._errors = b""
        self._error_bytes = 0
        self._idle = 0.0
        self._status: int | None = None
        self._meter = Meter(spec.partner, spec.relay)
        try:
            errors = stdout if spec.merge else self._writer
            self._pid = spawner.spawn(spec, (stdin, stdout, errors))
        except Exception:
            os.close(self._stderr)
            os.close(self._writer)
            raise
        if spec.partner:  # let go of the pipe, so that the judge sees the program close it
            os.dup2(self._stderr, stdout, inheritable=False)

    def finish(self, channel: int, child_ended: int, deadline: float) -> dict[str, Any]:
        """Watches the run to its end, and returns the fields of its `RunResult`.

        Any message from the judge on `channel` cancels the run, and so does the judge's death.
        """
        meter = self._meter
        try:
            stopped = self._watch(channel, child_ended, deadline)
            ended = time.monotonic()
        finally:
            kill_all(self._spawner.group or self._pid, meter)
        os.close(self._writer)
        while self._read_errors():
            pass
        os.close(self._stderr)
        in_folder = self._folder_bytes()
        written = self._written(in_folder)
        writes = self._spawner.writes.take() - self._error_bytes
        discarded = max(0, writes - written + meter.unlinked_bytes)
        if self._status == -_SIGXFSZ:  # the file that grew too large may have had no name
            written = max(written, self._spawner.largest_file)
        return {
            "status": -SIGKILL if self._status is None else self._status,
            "stopped": stopped,
            "cpu_time": meter.cpu,
            "wall_time": ended - meter.start,
            "idle": self._idle,
            "ended": ended,
            "memory": meter.memory,
            "written": written,
            "discarded": discarded,
            "stderr": self._errors,
            "littered": in_folder > 0,
            "resized": in_folder != self._given_bytes,
        }

    def _watch(self, channel: int, child_ended: int, deadline: float) -> str:
        """Returns why the run has to be stopped, or "" once it has ended by itself.

        Between events it measures the run. A measurement of many processes is slow, so the pause
        grows to 25 times its cost, up to a tenth of a second.
        """
        events = select.poll()
        for source in (channel, child_ended, self._stderr, self._spawner.listener):
            if source is not None:
                events.register(source, select.POLLIN)
        next_poll = self._meter.start + self._spec.look_every
        while True:
            for source, _ in events.poll(max(0.0, next_poll - time.monotonic()) * 1000):
                if source == child_ended:
                    os.read(child_ended, 4096)
                    if self._reap():
                        return ""
                elif source == channel:
                    return wire.CANCELLED
                elif source == self._stderr:
                    self._read_errors()
                else:
                    self._spawner.answer_call(self._spec)
            if time.monotonic() >= next_poll:
                if next_poll > deadline:
                    return wire.CANCELLED
                before = time.process_time()
                if reason := self._passed_limit():
                    return reason
                cost = time.process_time() - before
                next_poll = time.monotonic() + min(max(self._spec.look_every, 25 * cost), 0.1)

    def _reap(self) -> bool:
        """Reaps the processes that have ended. Returns whether the run's first is among them."""
        while self._status is None:
            pid, status, usage = os.wait4(-1, os.WNOHANG)
            if not pid:
                return False
            self._meter.add_ended(usage)
            if pid == self._pid:
                self._status = os.waitstatus_to_exitcode(status)
        return True

    def _passed_limit(self) -> str:
        """Measures the run, and returns the limit that it has passed, or ""."""
        meter, spec = self._meter, self._spec
        meter.poll(self._stdout)
        if meter.cpu > spec.cpu:
            return wire.CPU
        if meter.memory > spec.memory:
            return wire.MEMORY
        if self._written(self._folder_bytes()) > spec.output:
            return wire.OUTPUT
        if meter.tasks > wire.MAX_TASKS:
            return wire.TASKS
        # The kernel reports a wait for a CPU only once it is over, so a runnable thread that
        # looks idle may just be waiting its turn.
        if meter.idle > 1 and (meter.idle > 2 * spec.idle or not meter.is_runnable()):
            self._idle = meter.idle
        if self._idle > spec.idle:
            return wire.IDLE
        return ""

    def _folder_bytes(self) -> int:
        return folder_bytes(self._spec.folder, self._given_bytes + self._spec.output)

    def _written(self, in_folder: int) -> int:
        files = max(0, in_folder - self._given_bytes) + self._meter.unlinked_bytes
        return os.fstat(self._stdout).st_size + files

    def _read_errors(self) -> bool:
        """Reads standard error, and keeps its start and its end. Returns False once it closes."""
        data = os.read(self._stderr, 1 << 16)
        self._errors += data
        self._error_bytes += len(data)
        if self._echo >= 0:
            try:
                self._error_bytes += os.write(self._echo, data)  # our own writes are counted too
            except OSError:
                pass  # the copy has reached the output limit
        if len(self._errors) > _STDERR_HEAD + _STDERR_TAIL + 5:
            self._errors = self._errors[:_STDERR_HEAD] + b"\n...\n" + self._errors[-_STDERR_TAIL:]
        return bool(data)
