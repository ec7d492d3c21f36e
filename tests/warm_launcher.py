"""Gives the forks of `warm_judge` their launchers without starting Python for each.

A launcher's processes are forks of a new interpreter that has imported the launcher, and has done
nothing else. Here one such interpreter, the *parent*, serves for many. The judge starts it as it
would a launcher, so it has the same flags, limits and environment, and is as small.
"""

import os
import socket
from unittest import mock

from judge.sandbox import process

_PARENT = """
import _socket, os, sys
sys.path.append(sys.argv[1])
from judge.sandbox.launcher.main import main
requests = _socket.socket(fileno=os.dup(0))
while rights := requests.recvmsg(1, 64)[1]:
    channel, lifeline = memoryview(rights[0][2]).cast("i")
    if not os.fork():
        requests.close()
        os.dup2(channel, 0), os.dup2(lifeline, 2)
        main(int(sys.argv[2]), int(sys.argv[3]))
    os.close(channel), os.close(lifeline)
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        pass
"""


class WarmLaunchers:
    """The parent ends when the process that made this object has, and all of its forks."""

    def __init__(self):
        with mock.patch.object(process, "_START", _PARENT):
            self._requests = socket.socket(fileno=process._start()[1].detach())

    def install(self):
        process._start = self._start

    def _start(self):
        """Stands in for `process._start`.

        The judge waits for a child, which this launcher is not. So it is given the id of a `cat`,
        which ends with the launcher's processes, since they hold the other end of its pipe.
        """
        ours, theirs = socket.socketpair()
        watched, lifeline = os.pipe()
        socket.send_fds(self._requests, [b"."], [theirs.fileno(), lifeline])
        streams = [(os.POSIX_SPAWN_DUP2, watched, 0)]
        stand_in = os.posix_spawn("/bin/cat", ["cat"], {}, file_actions=streams)
        theirs.close(), os.close(watched), os.close(lifeline)
        return stand_in, ours
