"""Starts programs, confined.

posix_spawn is twice as fast as a fork of Python, but runs none of our code in the child. So the
child inherits everything: limits and seccomp from the launcher, and Landlock, which binds a single
thread for good, from a thread that serves runs for as long as they ask for the same.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import os
import resource
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_STACK_SLACK = 8 << 20  # endless recursion passes the memory limit before it hits the stack's end
_ENTERED = ("folder", "memory", "output", "readable", "writable")
_MAX_DESCRIPTORS = 1024
_RESET_SIGNALS = tuple(_signal.valid_signals())

if sys.platform == "linux":
    from judge.sandbox.launcher import kernel, landlock, seccomp


def _set_soft_limit(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    resource.setrlimit(kind, (value if hard == resource.RLIM_INFINITY else min(value, hard), hard))


class Spawner:
    def __init__(self, group: int, most_landlock: int, use_seccomp: bool) -> None:
        self.group = group
        self.landlock = 0
        self.seccomp = False
        self.listener: int | None = None
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        _set_soft_limit(resource.RLIMIT_NOFILE, _MAX_DESCRIPTORS)
        if sys.platform == "linux":
            kernel.adopt_orphans()
            kernel.drop_privileges()
            kernel.hide()
            self.landlock = min(landlock.version(), most_landlock)
            if use_seccomp:
                self.seccomp, self.listener = seccomp.install(group)

    def answer_signal(self) -> None:
        if self.listener is not None:
            seccomp.answer(self.listener, self.group)

    def enter(self, spec: dict[str, Any]) -> None:
        """Put the calling thread where a run must start. Its Landlock cannot be undone."""
        os.chdir(spec["folder"])
        _set_soft_limit(resource.RLIMIT_STACK, spec["memory"] + _STACK_SLACK)
        _set_soft_limit(resource.RLIMIT_FSIZE, spec["output"] + 1)
        if self.landlock:
            writable = (spec["folder"], os.devnull, *spec["writable"])
            landlock.restrict_thread(self.landlock, spec["readable"], writable)

    @staticmethod
    def is_alike(spec: dict[str, Any], other: dict[str, Any]) -> bool:
        """Whether the thread that entered for one run may serve the other."""
        return all(spec[key] == other[key] for key in _ENTERED)

    def spawn(self, spec: dict[str, Any], streams: tuple[int, int, int]) -> int:
        return os.posix_spawn(
            spec["argv"][0],
            spec["argv"],
            spec["env"],
            file_actions=[(os.POSIX_SPAWN_DUP2, fd, n) for n, fd in enumerate(streams)],
            setpgroup=self.group,
            setsigdef=_RESET_SIGNALS,
            setsigmask=(),
        )
