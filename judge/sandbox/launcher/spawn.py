"""Starts programs, confined.

posix_spawn is twice as fast as a fork of Python, but runs none of our code in the child. So the
child inherits everything: limits and seccomp from the launcher, and Landlock, which binds a single
thread, from a thread that lives for this one call.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _thread
import os
import resource
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_STACK_SLACK = 8 << 20  # endless recursion passes the memory limit before it hits the stack's end
_MAX_DESCRIPTORS = 1024
_RESET_SIGNALS = (_signal.SIGPIPE, _signal.SIGXFSZ, _signal.SIGINT, _signal.SIGHUP, _signal.SIGQUIT)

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
        self._policy: object = None
        self._rules = -1
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        _set_soft_limit(resource.RLIMIT_NOFILE, _MAX_DESCRIPTORS)
        if sys.platform == "linux":
            kernel.adopt_orphans()
            kernel.drop_privileges()
            self.landlock = min(landlock.version(), most_landlock)
            if use_seccomp:
                self.seccomp, self.listener = seccomp.install(group)

    def answer_signal(self) -> None:
        if self.listener is not None:
            seccomp.answer(self.listener, self.group)

    def spawn(self, spec: dict[str, Any], streams: tuple[int, int, int]) -> int:
        os.chdir(spec["folder"])
        _set_soft_limit(resource.RLIMIT_STACK, spec["memory"] + _STACK_SLACK)
        _set_soft_limit(resource.RLIMIT_FSIZE, spec["output"] + 1)
        policy = (spec["readable"], (spec["folder"], os.devnull, *spec["writable"]))
        if self.landlock and policy != self._policy:
            rules = landlock.ruleset(self.landlock, *policy)
            if self._rules >= 0:
                os.close(self._rules)
            self._policy, self._rules = policy, rules

        outcome: list[int | Exception] = []
        done = _thread.allocate_lock()
        done.acquire()

        def confine_and_spawn() -> None:
            try:
                if self.landlock:
                    landlock.restrict_thread(self._rules)
                pid = os.posix_spawn(
                    spec["argv"][0],
                    spec["argv"],
                    spec["env"],
                    file_actions=[(os.POSIX_SPAWN_DUP2, fd, n) for n, fd in enumerate(streams)],
                    setpgroup=self.group,
                    setsigdef=_RESET_SIGNALS,
                    setsigmask=(),
                )
                outcome.append(pid)
            except Exception as error:
                outcome.append(error)
            done.release()

        _thread.start_new_thread(confine_and_spawn, ())
        done.acquire()
        if isinstance(outcome[0], Exception):
            raise outcome[0]
        return outcome[0]
