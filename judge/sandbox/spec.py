"""What the sandbox is asked, and what it answers."""

import os
import sys
from enum import StrEnum
from typing import NamedTuple


class RunSpec(NamedTuple):
    argv: tuple[str, ...]
    env: dict[str, str]
    readable: tuple[str, ...]  # trees that it may read and execute
    cpu: float  # it is stopped past this much CPU time,
    idle: float  # or past this much wall time, less its waits for a CPU
    memory: int
    output: int
    writable: tuple[str, ...] = ()  # besides its own folder
    merge: bool = False  # standard error goes to standard output
    partner: int = 0  # a launcher: while its run works, this one is not idle
    relay: str = ""  # the /proc folder of the thread between the two, which counts likewise
    stack: int = 0  # by default, a little more than `memory`
    look_every: float = 0.01  # seconds between two looks at what it has used


class Stop(StrEnum):
    """Why the sandbox ended a run."""

    CPU = "cpu"
    IDLE = "idle"
    MEMORY = "memory"
    OUTPUT = "output"
    TASKS = "tasks"
    CANCELLED = "cancelled"


class RunResult(NamedTuple):
    status: int  # the exit status, or minus the signal
    stopped: Stop | None  # None: it ended by itself
    cpu_time: float
    wall_time: float
    idle: float  # wall time less the waits for a CPU, as last seen; 0 below a second
    ended: float  # by the monotonic clock
    memory: int
    written: int  # to standard output and to files
    stderr: bytes  # its start and its end
    discarded: int = 0  # at most this much more was written to files that are gone


class Confinement(NamedTuple):
    """What the kernel offers."""

    landlock: int  # its ABI; 0 for none
    seccomp: bool
    signal_listener: bool

    @property
    def gaps(self) -> list[str]:
        """What a run can still do, and why."""
        gaps = []
        if not self.landlock:
            gaps.append("read and change your files (no Landlock)")
        elif self.landlock < 3:
            gaps.append("empty a file that it can read (Landlock is older than Linux 6.2)")
        if not self.seccomp:
            gaps.append("use sockets and change file modes (no seccomp)")
        if not self.signal_listener and self.landlock < 6:
            why = "no seccomp listener, and no Landlock of Linux 6.12 or later"
            gaps.append(f"signal your other processes ({why})")
        elif not self.seccomp:
            gaps.append("signal the judge's launcher (no seccomp)")
        return gaps

    @property
    def advice(self) -> str:
        """How to get the full sandbox here; nothing if this is it."""
        if not self.gaps:
            return ""
        if sys.platform != "linux":
            return "judge on Linux 6.2 or later, such as in a virtual machine"
        wsl = "microsoft" in os.uname().release.lower()
        update = "run `wsl --update` in Windows"
        steps = []
        if not self.landlock:
            enable = "with Landlock among its `lsm=` modules and allowed by any container"
            steps.append(update if wsl else f"use Linux 6.2 or later, {enable}")
        elif self.landlock < 3:
            steps.append(update if wsl else "use Linux 6.2 or later")
        if not self.seccomp:
            steps.append("use a 64-bit Python on x86-64 or AArch64, on a kernel with seccomp")
        elif not self.signal_listener and self.landlock < 6:
            mirrored = "take `networkingMode=mirrored` out of .wslconfig and run `wsl --shutdown`"
            container = "judge outside the container that holds the seccomp listener"
            steps.append(f"{mirrored if wsl else container}, or use Linux 6.12 or later")
        return "; and ".join(steps)

    @property
    def tier(self) -> str:
        if not self.gaps:
            return "full"
        return "partial" if self.landlock or self.seccomp else "none"
