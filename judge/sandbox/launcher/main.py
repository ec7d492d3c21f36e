"""The launcher's processes.

keeper    waits for the launcher, and kills the run that it leaves if it dies
  anchor    a zombie whose process group every run joins; seccomp names that group
  launcher  serves runs until the judge closes the socket
"""

import _signal  # type: ignore[import-not-found]
import _socket
import os
import sys

from judge.sandbox.launcher import wire
from judge.sandbox.launcher.run import Run, kill_all
from judge.sandbox.launcher.spawn import Spawner


def main(most_landlock: int, use_seccomp: bool) -> None:
    """Serve the judge on the socket that is standard input."""
    os.closerange(3, os.sysconf("SC_OPEN_MAX"))  # whatever the judge itself was handed
    _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
    _signal.pthread_sigmask(_signal.SIG_SETMASK, ())
    if sys.platform != "linux":
        _serve(Spawner(0, 0, False))  # each run gets a group of its own
        return

    from judge.sandbox.launcher import kernel

    kernel.adopt_orphans()
    if not (anchor := os.fork()):
        os.setpgid(0, 0)
        os._exit(0)
    os.waitid(os.P_PID, anchor, os.WEXITED | os.WNOWAIT)
    if not (launcher := os.fork()):
        _serve(Spawner(anchor, most_landlock, use_seccomp))
        os._exit(0)
    os.close(0)
    os.waitpid(launcher, 0)
    kill_all(anchor)
    os._exit(0)


def _serve(spawner: Spawner) -> None:
    channel = _socket.socket(fileno=0)
    child_ended, wake = os.pipe()
    os.set_blocking(wake, False)
    _signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    _signal.signal(_signal.SIGCHLD, lambda *_: None)
    try:
        wire.send(channel, (os.getpid(), spawner.landlock, spawner.seccomp, bool(spawner.listener)))
        while True:
            spec, streams = wire.receive(channel)
            if spec is None:
                continue  # a cancellation, for a run that is over by now
            try:
                result = Run(spawner, spec, *streams).finish(0, child_ended)
            except (OSError, ValueError) as error:
                result = {"error": str(error)}
            wire.send(channel, result)
            for stream in streams:
                os.close(stream)
    except (EOFError, ConnectionError):
        return
