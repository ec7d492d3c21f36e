"""Runs a submission against an interactor.

The two programs are not joined directly: the judge reads from each and writes to the other. So
neither can block the other on a full pipe or die of a closed one, and the dialogue can be shown.

The verdict depends on which side ended first, and a program often ends because its input has. So
when one side closes its output, the other's input stays open until the first has ended, or until
`_CLOSE_DELAY` has passed. The end that caused the other is then also the earlier one.
"""

import contextlib
import os
import select
import threading
import time
from typing import NamedTuple

from judge.sandbox.client import Sandbox
from judge.sandbox.pool import Slot
from judge.sandbox.spec import RunResult, RunSpec, Stop
from judge.text import decode_output

_KEPT_BYTES = 2048
_KEPT_LINES = 10
_CLOSE_DELAY = 0.3  # seconds


class Exchange(NamedTuple):
    submission: RunResult
    interactor: RunResult
    dialogue: str


class _Side:
    """One of the two programs, with the judge's ends of its standard input and output."""

    def __init__(self, sandbox: Sandbox, mark: bytes) -> None:
        self.sandbox, self.mark = sandbox, mark
        self.stdin = self.stdout = -1
        self.unread = bytearray()  # what the other side wrote, and this one has not been given
        self.written = 0
        self.closed_at: float | None = None
        self.result: RunResult | None = None

    def start(self, spec: RunSpec, has_files: bool) -> None:
        reader, self.stdin = os.pipe()
        self.stdout, writer = os.pipe()
        os.set_blocking(self.stdin, False)
        try:
            self.sandbox.start(spec, reader, writer, has_files)
        finally:
            os.close(reader)
            os.close(writer)

    def feed(self) -> None:
        try:
            del self.unread[: os.write(self.stdin, self.unread)]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self.close_input()

    def close_input(self) -> None:
        if self.stdin >= 0:
            os.close(self.stdin)
        self.stdin = -1
        self.unread.clear()

    def close_output(self) -> None:
        if self.stdout >= 0:
            os.close(self.stdout)
        self.stdout, self.closed_at = -1, time.monotonic()


class _Relay:
    """Copies bytes between the two sides, and keeps the end of their dialogue."""

    def __init__(self, slot: Slot, output_limit: int) -> None:
        self.submission, self.interactor = _Side(slot.main, b"> "), _Side(slot.helper, b"< ")
        self.pairs = ((self.submission, self.interactor), (self.interactor, self.submission))
        self.log: list[tuple[bytes, bytes]] = []
        self.output_limit = output_limit
        # While the submission is being stopped, its input stays open, or it might crash on EOF.
        self.stopping = False

    def step(self) -> None:
        """Waits until a side can be read from, written to or reaped, and does that."""
        events = select.poll()
        timeout = None
        for side, other in self.pairs:
            is_held = self.stopping and other is self.submission
            if side.closed_at is not None and other.stdin >= 0 and not (other.unread or is_held):
                if side.result or time.monotonic() > side.closed_at + _CLOSE_DELAY:
                    other.close_input()
                else:
                    timeout = _CLOSE_DELAY * 1000
            if side.stdout >= 0 and len(other.unread) <= self.output_limit:
                events.register(side.stdout, select.POLLIN)
            if other.unread:
                events.register(other.stdin, select.POLLOUT)
            if not side.result:
                events.register(side.sandbox, select.POLLIN)
        ready = dict(events.poll(timeout))
        for side, other in self.pairs:
            if side.stdout in ready:
                self._take(side, other)
            if other.unread:
                other.feed()
            if side.sandbox.fileno() in ready:
                side.result = side.sandbox.finish()

    def _take(self, side: _Side, other: _Side) -> None:
        if not (data := os.read(side.stdout, 1 << 16)):
            side.close_output()
            return
        side.written += len(data)
        if other.stdin >= 0:
            other.unread += data
        if self.log and self.log[-1][0] == side.mark:
            data = self.log.pop()[1] + data
        self.log[:-_KEPT_LINES] = []
        self.log.append((side.mark, data[-_KEPT_BYTES:]))

    def dialogue(self) -> str:
        lines = [mark + line[:200] for mark, data in self.log for line in data.splitlines()]
        return decode_output(b"\n".join(lines[-_KEPT_LINES:]))


def converse(
    slot: Slot, submission: RunSpec, has_files: bool, interactor: RunSpec, accepts: tuple[int, ...]
) -> Exchange:
    """Runs both to their end. An interactor's status outside `accepts` stops the submission."""
    relay = _Relay(slot, submission.output)
    ours, theirs = relay.submission, relay.interactor
    thread = f"/proc/{os.getpid()}/task/{threading.get_native_id()}"
    patience = interactor.idle + submission.idle  # so that a deadlock stops the submission first
    with contextlib.ExitStack() as stack:
        for side in (ours, theirs):
            stack.callback(side.close_input)
            stack.callback(side.close_output)
        with slot.main.running():
            theirs.start(
                interactor._replace(partner=slot.main.pid, relay=thread, idle=patience), True
            )
            ours.start(submission._replace(partner=slot.helper.pid, relay=thread), has_files)
            slot.stop_if_cancelled()
            while not (ours.result and theirs.result):
                relay.step()
                rejected = theirs.result and theirs.result.status not in accepts
                if not relay.stopping and (rejected or ours.written > submission.output):
                    relay.stopping = True
                    slot.main.cancel()
    result = ours.result._replace(written=ours.result.written + ours.written)
    if ours.written > submission.output:
        result = result._replace(stopped=Stop.OUTPUT)
    return Exchange(result, theirs.result, relay.dialogue())
