"""The launcher's processes.

keeper    waits for the launcher, and kills the run that it leaves if it dies
  anchor    ends at once and is left unreaped, so the id of its process group stays ours;
            every run joins that group, and the seccomp filter names it
  launcher  serves runs until the judge closes the socket
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _socket
import _thread
import errno
import os
import sys
import time

from judge.sandbox.launcher import wire
from judge.sandbox.launcher.run import Run, kill_all
from judge.sandbox.launcher.spawn import Spawner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SERIES_SECONDS = 0.05
_NEVER = float("inf")


def main(most_landlock: int, most_seccomp: int) -> None:
    """Serves the judge on the socket that is standard input.

    The arguments cap how much of Landlock and of seccomp is used, whatever the kernel offers.
    """
    try:
        _leave_session()
        _close_inherited()
        _start(most_landlock, most_seccomp)
    except Exception as error:
        wire.send(_socket.socket(fileno=0), wire.failure(error))
    os._exit(0)


def _leave_session() -> None:
    """Starts a new session, so that no run has the judge's terminal or gets its Ctrl-C.

    posix_spawn could do this for us, but not in a Python that was built against an old glibc, as
    conda's are. So the judge starts us with every signal blocked. Any that has come since then was
    meant for the judge's process group, and ignoring it for a moment discards it.
    """
    os.setsid()
    for number in _signal.sigpending():
        _signal.signal(number, _signal.signal(number, _signal.SIG_IGN))
    _signal.pthread_sigmask(_signal.SIG_SETMASK, ())


def _close_inherited() -> None:
    """Closes the descriptors that the judge inherited, so that no run gets them."""
    listing = "/proc/self/fd" if sys.platform == "linux" else "/dev/fd"
    for descriptor in map(int, os.listdir(listing)):  # trying every number would take long
        if descriptor > 2:
            try:
                os.close(descriptor)
            except OSError:
                pass  # the listing's own


def _start(most_landlock: int, most_seccomp: int) -> None:
    """Forks the anchor and the launcher. This process stays behind as their keeper."""
    _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
    if sys.platform != "linux":
        _Server(Spawner(0, 0, 0)).serve()  # each run gets a group of its own
        return

    from judge.sandbox.launcher import kernel

    kernel.adopt_orphans()
    if not (anchor := os.fork()):
        os.setpgid(0, 0)
        os._exit(0)
    os.waitid(os.P_PID, anchor, os.WEXITED | os.WNOWAIT)
    if not (launcher := os.fork()):
        _Server(Spawner(anchor, most_landlock, most_seccomp)).serve()
        return
    os.close(0)
    os.waitpid(launcher, 0)
    kill_all(anchor)


class _Server:
    """Answers the judge's requests, one at a time.

    Landlock binds a thread for good, so the main thread stays free and starts one serving thread
    after another. Each confines itself for its first request. When a request needs other rules, the
    thread leaves it in `_waiting` and ends.
    """

    def __init__(self, spawner: Spawner) -> None:
        self._spawner = spawner
        self._child_ended, wake = os.pipe()
        os.set_blocking(wake, False)
        _signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        _signal.signal(_signal.SIGCHLD, lambda *_: None)
        # A request that one thread could not serve, and has left for the next.
        self._waiting: tuple[dict[str, Any], list[int]] | None = None
        self._thread_over = _thread.allocate_lock()
        self._channel = _socket.socket(fileno=0)

    def serve(self) -> None:
        """Starts one thread after another, until the judge is gone."""
        _signal.pthread_sigmask(_signal.SIG_BLOCK, [_signal.SIGCHLD])  # the threads take it
        self._thread_over.acquire()
        while True:
            _thread.start_new_thread(self._serve_alike, ())
            self._thread_over.acquire()
            if not self._waiting:
                return

    def _serve_alike(self) -> None:
        """Serves runs for as long as they need the same folder, limits and Landlock rules."""
        spawner, entered = self._spawner, None
        request, self._waiting = self._waiting, None
        _signal.pthread_sigmask(_signal.SIG_UNBLOCK, [_signal.SIGCHLD])
        try:
            if not request:
                found = spawner.landlock, spawner.seccomp, spawner.listener is not None
                wire.send(self._channel, (os.getpid(), *found))
            while True:
                fields, streams = request or wire.receive(self._channel)
                request = None
                if fields is None:
                    continue  # a cancellation, for a run that is over by now
                spec = wire.Request(fields)
                if entered and not spawner.is_alike(entered, spec):
                    self._waiting = fields, streams
                    return
                reply: object
                try:
                    # The kernel silently drops the descriptors that we have no room for.
                    if len(streams) < 2 * spec.runs:
                        raise OSError(errno.EMFILE, os.strerror(errno.EMFILE))
                    if not entered:
                        spawner.enter(spec)
                        entered = spec
                    reply = {"results": self._run(spec, streams)}
                except (OSError, ValueError, MemoryError) as error:
                    reply = wire.failure(error)
                wire.send(self._channel, reply)
                for stream in streams:
                    os.close(stream)
        except (EOFError, ConnectionError):
            return
        finally:
            self._thread_over.release()

    def _run(self, spec: wire.Request, streams: list[int]) -> list[dict[str, Any]]:
        """Makes the runs of a series, for as long as each succeeds and leaves the folder empty.

        A series has `_SERIES_SECONDS`. Then any run but the first is stopped, since it may be of a
        case that the judge no longer needs.

        Each open descriptor makes a program slower to start, so the streams of the earlier runs
        are closed, and taken out of `streams`.
        """
        results, each = list[dict[str, object]](), len(streams) // spec.runs
        deadline = time.monotonic() + _SERIES_SECONDS
        for number in range(spec.runs):
            while len(streams) > (spec.runs - number) * each:
                os.close(streams.pop(0))
            run = Run(self._spawner, spec, *streams[:each])
            result = run.finish(0, self._child_ended, deadline if number else _NEVER)
            results.append(result)
            if result["status"] or result["littered"] or result["ended"] > deadline:
                break
        return results
