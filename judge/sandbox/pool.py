"""A launcher for each job, started when first needed and shared by all threads."""

from __future__ import annotations

import contextlib
import os
import threading
from collections.abc import Iterator

from judge.errors import JudgingError
from judge.sandbox.client import Sandbox
from judge.sandbox.process import hold_standard_descriptors
from judge.sandbox.scratch import Scratch


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Slot:
    """One job: a sandbox for the submission, and one for the checker or interactor."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._helper: Sandbox | None = None
        self.main = pool.new_sandbox()
        self.shared = False  # another job has run since this one was taken

    @property
    def helper(self) -> Sandbox:
        self._helper = self._helper or self._pool.new_sandbox()
        return self._helper

    @property
    def sandboxes(self) -> list[Sandbox]:
        return [self.main, self._helper] if self._helper else [self.main]

    def cancel(self) -> None:
        for sandbox in self.sandboxes:
            sandbox.cancel()


class Pool:
    def __init__(self, jobs: int) -> None:
        hold_standard_descriptors()
        self.jobs = jobs
        self.scratch = Scratch()
        self._changed = threading.Condition()
        self._sandboxes: list[Sandbox] = []
        self._free: list[Slot] = []
        self._busy: list[Slot] = []
        self._loners = 0  # threads that have, or wait for, the pool to themselves
        self._closed = False

    def new_sandbox(self) -> Sandbox:
        with self._changed:
            if self._closed:
                raise JudgingError("judging was stopped")
            self._sandboxes.append(Sandbox(self.scratch.path))
            return self._sandboxes[-1]

    def warm(self, count: int) -> None:
        """Start launchers now, so that they are ready by the time they are needed."""
        with self._changed:
            while len(self._free) + len(self._busy) < min(count, self.jobs):
                self._free.insert(0, Slot(self))

    @contextlib.contextmanager
    def slot(self, alone: bool = False) -> Iterator[Slot]:
        with self._changed:
            self._loners += alone
            while self._busy if alone else self._loners or len(self._busy) >= self.jobs:
                self._changed.wait()
            try:
                slot = self._free.pop() if self._free else Slot(self)
            except BaseException:
                self._loners -= alone
                self._changed.notify_all()
                raise
            self._busy.append(slot)
            for busy in self._busy:
                busy.shared = len(self._busy) > 1
        try:
            yield slot
        finally:
            with self._changed:
                self._busy.remove(slot)
                self._loners -= alone
                if any(sandbox.broken for sandbox in slot.sandboxes):
                    for sandbox in slot.sandboxes:
                        sandbox.hang_up()
                else:
                    self._free.append(slot)
                self._changed.notify_all()

    def close(self) -> None:
        """End every run, wait for the threads that hold a slot, and clear up."""
        with self._changed:
            self._closed = True
            for sandbox in self._sandboxes:
                sandbox.hang_up()
            self._free.clear()
            self._changed.wait_for(lambda: not self._busy, timeout=5)
            self._free.clear()
        for sandbox in self._sandboxes:
            sandbox.close()
        self.scratch.close()
