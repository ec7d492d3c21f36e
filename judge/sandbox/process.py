"""Starts launchers. It imports little, so that one can get going while the judge still loads."""

import _socket
import os
import sys

_START = (
    "import sys; sys.path.append(sys.argv[1]); from judge.sandbox.launcher.main import main; "
    "main(int(sys.argv[2]), sys.argv[3] != '0')"
)
_early: list[tuple[int, _socket.socket]] = []


def hold_standard_descriptors() -> None:
    """Open the null device on each of 0 to 2 that is closed, or a socket or a case would get it."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def head_start(wanted: bool) -> None:
    """Start a launcher for `take` to hand out. One that is never taken ends with the judge."""
    if wanted:
        _early.append(_start())


def take() -> tuple[int, _socket.socket]:
    """A new launcher's process id, and the judge's end of its socket."""
    return _early.pop(0) if _early else _start()


def _start() -> tuple[int, _socket.socket]:
    # These two switches stand in for an older kernel.
    landlock, seccomp = os.environ.get("JUDGE_LANDLOCK", ""), os.environ.get("JUDGE_SECCOMP", "1")
    top = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    arguments = [top, landlock if landlock.isdecimal() else "99", seccomp]
    ours, theirs = _socket.socketpair()
    pid = os.posix_spawn(
        sys.executable,
        [sys.executable, "-S", "-I", "-c", _START, *arguments],
        {name: value for name, value in os.environ.items() if name == "LD_LIBRARY_PATH"},
        file_actions=[
            (os.POSIX_SPAWN_DUP2, theirs.fileno(), 0),
            (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
        ],
        setsid=True,
    )
    theirs.close()
    return pid, ours
