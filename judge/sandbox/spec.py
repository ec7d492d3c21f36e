"""The sandbox's requests and results. Times are seconds, and sizes are bytes."""

import os
import sys
from enum import StrEnum
from typing import Literal, NamedTuple


class RunSpec(NamedTuple):
    """A program to run, with its limits and the files that it may use."""

    argv: tuple[str, ...]
    env: dict[str, str]
    readable: tuple[str, ...]  # trees that it may read and execute
    cpu: float  # it is stopped after this much CPU time
    idle: float  # it is stopped after this much wall time, not counting its waits for a CPU
    memory: int
    output: int  # standard output and files together
    writable: tuple[str, ...] = ()  # trees that it may write to, besides its own folder
    merge: bool = False  # standard error goes to standard output
    # In an interaction, time spent waiting for the other side's work does not count as idle.
    partner: int = 0  # the process id of the other side's launcher
    relay: str = ""  # the /proc folder of the judge's thread that relays between the two
    stack: int = 0  # by default, a little more than `memory`
    look_every: float = 0.01  # the time between two measurements


class Stop(StrEnum):
    """Why the sandbox ended a run."""

    CPU = "cpu"
    IDLE = "idle"
    MEMORY = "memory"
    OUTPUT = "output"
    TASKS = "tasks"
    CANCELLED = "cancelled"


class RunResult(NamedTuple):
    """How a run ended, and what all of its processes used together."""

    status: int  # the exit status, or minus the signal
    stopped: Stop | None  # None: it ended by itself
    cpu_time: float
    wall_time: float
    idle: float  # wall time less the waits for a CPU, as last measured; 0 if under a second
    ended: float  # by the monotonic clock
    memory: int
    written: int  # to standard output and to files
    stderr: bytes  # if it is long, only its start and its end
    discarded: int = 0  # at most this much more was written to files that are gone


class Confinement(NamedTuple):
    """Which of the kernel's protections the launcher could turn on."""

    landlock: int  # its ABI; 0 for none
    seccomp: bool
    signal_listener: bool  # seccomp can hand calls to the launcher's supervisor

    @property
    def gaps(self) -> list[str]:
        """Lists what a run can still do on this machine, each with the reason."""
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
        """Says how to get the full sandbox on this machine. It is empty if the sandbox is full."""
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
    def tier(self) -> Literal["full", "partial", "none"]:
        if not self.gaps:
            return "full"
        return "partial" if self.landlock or self.seccomp else "none"
