"""Starts programs, confined.

posix_spawn is twice as fast as a fork of Python, but runs none of our code in the child. So the
child inherits everything: limits and seccomp from the launcher, and Landlock, which binds a single
thread for good, from a thread that serves runs for as long as they ask for the same.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _thread
import os
import resource
import sys

from judge.sandbox.launcher.meter import WriteCounter
from judge.sandbox.launcher.wire import MAX_DESCRIPTORS, Request

_STACK_SLACK = 8 << 20  # endless recursion passes the memory limit before it hits the stack's end
WITH_LISTENER = 2  # how much of seccomp to use; 1 is the filter alone, and 0 none
_RESET_SIGNALS = tuple(_signal.valid_signals())

if sys.platform == "linux":
    from judge.sandbox.launcher import kernel, landlock, seccomp, supervisor


def _attainable(kind: int, value: int) -> int:
    hard = resource.getrlimit(kind)[1]
    return value if hard == resource.RLIM_INFINITY else min(value, hard)


def _set_soft_limit(kind: int, value: int) -> None:
    resource.setrlimit(kind, (_attainable(kind, value), resource.getrlimit(kind)[1]))


def _set_stack(size: int) -> tuple[str, ...]:
    """Sets the stack's limit. Python on macOS cannot, so there it returns a wrapper that does."""
    size = _attainable(resource.RLIMIT_STACK, size)
    try:
        _set_soft_limit(resource.RLIMIT_STACK, size)
    except (ValueError, OSError):
        return "/bin/sh", "-c", f'ulimit -S -s {size >> 10}; exec "$@"', "sh"
    return ()


def _setting(spec: Request) -> tuple[object, ...]:
    return spec.folder, spec.memory, spec.stack, spec.output, spec.readable, spec.writable


class Spawner:
    """Confines the launcher when it is made, and then starts runs in the process group `group`."""

    def __init__(self, group: int, most_landlock: int, most_seccomp: int) -> None:
        self.group = group
        self.landlock = 0
        self.seccomp = False
        self.listener: int | None = None
        self.largest_file = 0
        self.writes = WriteCounter()  # before `hide`, which closes its file to us too
        self._prefix: tuple[str, ...] = ()
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        _set_soft_limit(resource.RLIMIT_NOFILE, MAX_DESCRIPTORS)
        if sys.platform == "linux":
            kernel.adopt_orphans()
            kernel.drop_privileges()
            kernel.hide()
            self.landlock = min(landlock.version(), most_landlock)
            if most_seccomp:
                self.seccomp, self.listener = seccomp.install(
                    group, self.landlock, try_listener=most_seccomp == WITH_LISTENER
                )

    def answer_call(self, spec: Request) -> None:
        """Answers one system call that seccomp has handed to the supervisor."""
        if self.listener is not None:
            supervisor.answer(self.listener, self.group, (spec.folder, *spec.writable))

    def enter(self, spec: Request) -> None:
        """Gives the calling thread a run's folder, limits and Landlock rules, for good."""
        os.chdir(spec.folder)
        self._prefix = _set_stack(spec.stack or spec.memory + _STACK_SLACK)
        self.largest_file = _attainable(resource.RLIMIT_FSIZE, spec.output + 1)
        _set_soft_limit(resource.RLIMIT_FSIZE, self.largest_file)
        if self.seccomp and self.listener is None:
            seccomp.shield_thread(_thread.get_native_id())
        if self.landlock:
            writable = (spec.folder, os.devnull, *spec.writable)
            landlock.restrict_thread(self.landlock, spec.readable, writable)

    @staticmethod
    def is_alike(spec: Request, other: Request) -> bool:
        """Whether the thread that entered for one run may serve the other."""
        return _setting(spec) == _setting(other)

    def spawn(self, spec: Request, streams: tuple[int, int, int]) -> int:
        argv = (*self._prefix, *spec.argv)
        return os.posix_spawn(
            argv[0],
            argv,
            spec.env,
            file_actions=[(os.POSIX_SPAWN_DUP2, fd, n) for n, fd in enumerate(streams)],
            setpgroup=self.group,
            setsigdef=_RESET_SIGNALS,
            setsigmask=(),
        )
