"""Starts launchers. It imports little, so that one can get going while the judge still loads."""

import _signal  # type: ignore[import-not-found]
import _socket
import os
import sys

from judge.sandbox import rlimits

_START = (
    "import sys; sys.path.append(sys.argv[1]); from judge.sandbox.launcher.main import main; "
    "main(int(sys.argv[2]), int(sys.argv[3]))"
)
_SECCOMP = {"0": "0", "no-listener": "1"}
_early: list[tuple[int, _socket.socket]] = []


def hold_standard_descriptors() -> None:
    """Opens the null device on each closed standard stream.

    Otherwise a socket or a case's file would get that descriptor, and be printed to.
    """
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def head_start(wanted: bool) -> None:
    """Starts a launcher for `take` to hand out. One that is never taken ends with the judge."""
    if wanted:
        try:
            _early.append(_start())
        except OSError:
            return  # `take` will meet the same error, and can report it


def take() -> tuple[int, _socket.socket]:
    """Returns a new launcher's process id, and the judge's end of its socket."""
    return _early.pop(0) if _early else _start()


def socket_pair(kind: int) -> tuple[_socket.socket, _socket.socket]:
    """Two connected sockets that wait for ever, whatever default timeout the program has set."""
    pair = _socket.socketpair(_socket.AF_UNIX, kind)
    for end in pair:
        end.setblocking(True)
    return pair


def _start() -> tuple[int, _socket.socket]:
    rlimits.lift()
    # These two variables limit what the sandbox uses, so that tests can imitate an older kernel.
    landlock, seccomp = os.environ.get("JUDGE_LANDLOCK", ""), os.environ.get("JUDGE_SECCOMP", "")
    top = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    arguments = [top, landlock if landlock.isdecimal() else "99", _SECCOMP.get(seccomp, "2")]
    ours, theirs = socket_pair(_socket.SOCK_STREAM)
    pid = os.posix_spawn(
        sys.executable,
        [sys.executable, "-S", "-I", "-c", _START, *arguments],
        {name: value for name, value in os.environ.items() if name == "LD_LIBRARY_PATH"},
        file_actions=[
            (os.POSIX_SPAWN_DUP2, theirs.fileno(), 0),
            (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
            (os.POSIX_SPAWN_DUP2, 1, 2),  # it reports its failures over the socket
        ],
        setsigmask=_signal.valid_signals(),  # until it has a session of its own
    )
    theirs.close()
    return pid, ours
