"""The launcher's processes.

keeper    waits for the launcher, and kills the run that it leaves if it dies
  anchor    a zombie whose process group every run joins; seccomp names that group
  launcher  serves runs until the judge closes the socket
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _socket
import _thread
import os
import sys

from judge.sandbox.launcher import wire
from judge.sandbox.launcher.run import Run, kill_all
from judge.sandbox.launcher.spawn import Spawner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def main(most_landlock: int, use_seccomp: bool) -> None:
    """Serve the judge on the socket that is standard input."""
    os.closerange(3, os.sysconf("SC_OPEN_MAX"))  # whatever the judge itself was handed
    _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
    _signal.pthread_sigmask(_signal.SIG_SETMASK, ())
    if sys.platform != "linux":
        _Server(Spawner(0, 0, False)).serve()  # each run gets a group of its own
        return

    from judge.sandbox.launcher import kernel

    kernel.adopt_orphans()
    if not (anchor := os.fork()):
        os.setpgid(0, 0)
        os._exit(0)
    os.waitid(os.P_PID, anchor, os.WEXITED | os.WNOWAIT)
    if not (launcher := os.fork()):
        _Server(Spawner(anchor, most_landlock, use_seccomp)).serve()
        os._exit(0)
    os.close(0)
    os.waitpid(launcher, 0)
    kill_all(anchor)
    os._exit(0)


class _Server:
    def __init__(self, spawner: Spawner) -> None:
        self._spawner = spawner
        self._channel = _socket.socket(fileno=0)
        self._child_ended, wake = os.pipe()
        os.set_blocking(wake, False)
        _signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        _signal.signal(_signal.SIGCHLD, lambda *_: None)
        self._waiting: tuple[Any, list[int]] | None = None  # a request for the next thread
        self._thread_over = _thread.allocate_lock()

    def serve(self) -> None:
        """Start one thread after another, until the judge is gone."""
        _signal.pthread_sigmask(_signal.SIG_BLOCK, [_signal.SIGCHLD])  # it is for those threads
        self._thread_over.acquire()
        while True:
            _thread.start_new_thread(self._serve_alike, ())
            self._thread_over.acquire()
            if not self._waiting:
                return

    def _serve_alike(self) -> None:
        spawner, entered = self._spawner, None
        request, self._waiting = self._waiting, None
        _signal.pthread_sigmask(_signal.SIG_UNBLOCK, [_signal.SIGCHLD])
        try:
            if not request:
                found = spawner.landlock, spawner.seccomp, spawner.listener is not None
                wire.send(self._channel, (os.getpid(), *found))
            while True:
                spec, streams = request or wire.receive(self._channel)
                request = None
                if spec is None:
                    continue  # a cancellation, for a run that is over by now
                if entered and not spawner.is_alike(entered, spec):
                    self._waiting = spec, streams
                    return
                try:
                    if not entered:
                        spawner.enter(spec)
                        entered = spec
                    result = Run(spawner, spec, *streams).finish(0, self._child_ended)
                except (OSError, ValueError) as error:
                    result = {"error": str(error)}
                wire.send(self._channel, result)
                for stream in streams:
                    os.close(stream)
        except (EOFError, ConnectionError):
            return
        finally:
            self._thread_over.release()
