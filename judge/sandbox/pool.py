"""Shares the launchers among threads: one slot for each job, started when it is first needed."""

from __future__ import annotations

import contextlib
import itertools
import os
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from judge.errors import Cancelled
from judge.sandbox.blob import Blob
from judge.sandbox.client import Sandbox
from judge.sandbox.process import hold_standard_descriptors
from judge.sandbox.scratch import Scratch
from judge.sandbox.spec import RunResult, RunSpec, Stop

S = TypeVar("S", bound=Sandbox)


def cores() -> int:
    """Counts the cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Ticket:
    """Identifies one piece of work. Its runs share a priority, and are cancelled together."""

    def __init__(self, priority: int = 0, parent: Ticket | None = None) -> None:
        self.priority = priority  # the highest goes first
        self.revoked = False
        self._parent = parent

    def child(self) -> Ticket:
        """Makes a ticket for a part of the work, which can also be cancelled by itself."""
        return Ticket(self.priority, self)

    @property
    def cancelled(self) -> bool:
        return self.revoked or bool(self._parent and self._parent.cancelled)


class Slot:
    """The sandboxes of one job, which belong to the thread that has taken the slot.

    `main` runs the submission. `helper` runs the checker, the interactor or another tool, and is
    started on first use.
    """

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self._helper: Sandbox | None = None
        self.main = pool.new_sandbox(Sandbox)
        self.interpreters: dict[object, Sandbox] = {}  # warm interpreters, by their program
        self.quick_runs = Counter[object]()  # by program; see `judging/untimed.py`
        self.ticket = Ticket()
        self.was_shared = False  # another job has been at work while this slot was held

    @property
    def helper(self) -> Sandbox:
        self._helper = self._helper or self.pool.new_sandbox(Sandbox)
        return self._helper

    @property
    def sandboxes(self) -> list[Sandbox]:
        return [self.main, self._helper] if self._helper else [self.main]

    def run(
        self, sandbox: Sandbox, spec: RunSpec, stdin: Blob, has_files: bool = False
    ) -> tuple[RunResult, Blob]:
        """Runs a program in one of this slot's sandboxes. Returns its result and its output."""
        output = Blob.empty()
        stdin.rewind()
        with sandbox.running():
            sandbox.start(spec, stdin.descriptor, output.descriptor, has_files)
            self.stop_if_cancelled()  # the launcher ignores a cancellation that came too early
            result = sandbox.finish()
        if result.stopped is Stop.CANCELLED:
            raise Cancelled
        return result, output

    def run_series(self, spec: RunSpec, inputs: list[Blob]) -> list[tuple[RunResult, Blob]]:
        """Runs a program on the first of these inputs, and on as many more as the launcher allows.

        The inputs must not have been read yet. The runs share one folder, so if any but the first
        leaves a file there, its result is dropped and the caller runs it again.
        """
        outputs = [Blob.empty() for _ in inputs]
        streams = [(i.descriptor, o.descriptor) for i, o in zip(inputs, outputs, strict=True)]
        with self.main.running():
            self.main.start_series(spec, streams)
            self.stop_if_cancelled()
            results = self.main.finish_series()
        if results[0].stopped is Stop.CANCELLED or self.ticket.cancelled:
            raise Cancelled
        if results[1:] and (results[-1].stopped is Stop.CANCELLED or self.main.is_littered):
            results.pop()
            self.main.next_folder()  # or its files would pass for those of the earlier runs
        return list(zip(results, outputs, strict=False))

    def stop_if_cancelled(self) -> None:
        if self.ticket.cancelled:
            for sandbox in self.sandboxes:
                sandbox.cancel()


class Pool:
    """Lends at most `jobs` slots at a time.

    Threads are served by the priority of their tickets, and then in the order in which they asked.
    Only the head of that queue may take a slot. A thread that wants to run alone holds back those
    behind it until the busy slots are returned, and cannot be starved by work of its own priority.
    A slot that comes back with a broken sandbox is closed, and a new one is made when needed.
    """

    def __init__(self, jobs: int) -> None:
        hold_standard_descriptors()
        self.jobs = jobs
        self.scratch = Scratch()
        self._changed = threading.Condition()
        self._sandboxes: set[Sandbox] = set()
        self._free: list[Slot] = []
        self._busy: list[Slot] = []
        self._waiting: list[tuple[int, int]] = []  # minus the priority, and the arrival
        self._arrivals = itertools.count()
        self._exclusive = False  # the one busy slot has the pool to itself
        self._closed = False

    def new_sandbox(self, kind: Callable[[Path], S]) -> S:
        with self._changed:
            if self._closed:
                raise Cancelled
            self._sandboxes.add(sandbox := kind(self.scratch.path))
            return sandbox

    def discard(self, sandbox: Sandbox) -> None:
        with self._changed:
            if sandbox in self._sandboxes:
                self._sandboxes.remove(sandbox)
                sandbox.close()

    def prestart(self, count: int, helpers: bool = False) -> None:
        """Starts the launchers of `count` slots now, so that they are ready when they are needed.

        With `helpers`, the free slots start theirs too.
        """
        with self._changed:
            while len(self._free) + len(self._busy) < min(count, self.jobs):
                self._free.insert(0, Slot(self))
            for slot in self._free if helpers else ():
                slot.helper  # noqa: B018 (its first use starts it)

    @contextlib.contextmanager
    def slot(self, ticket: Ticket | None = None, alone: bool = False) -> Iterator[Slot]:
        """Lends a slot for the block. With `alone`, no other slot is in use meanwhile."""
        slot = self._take(ticket or Ticket(), alone)
        try:
            yield slot
        finally:
            self._give_back(slot)

    def cancel(self, ticket: Ticket) -> None:
        """Stops the runs of this ticket and of its children, and wakes those that wait."""
        with self._changed:
            ticket.revoked = True
            for slot in self._busy:
                slot.stop_if_cancelled()
            self._changed.notify_all()

    def hang_up(self) -> None:
        """Tells every launcher to end its run and exit, and lends no more slots."""
        with self._changed:
            self._closed = True
            for sandbox in self._sandboxes:
                sandbox.hang_up()
            self._changed.notify_all()

    def close(self) -> None:
        """Ends every run, waits for the threads that hold a slot, and removes the run folders."""
        with self._changed:
            self.hang_up()
            self._changed.wait_for(lambda: not self._busy, timeout=5)
            while self._sandboxes:
                self._sandboxes.pop().close()
        self.scratch.close()

    def _take(self, ticket: Ticket, alone: bool) -> Slot:
        with self._changed:
            if self._waiting or self._is_full(alone):
                self._wait_for_turn(ticket, alone)
            if self._closed or ticket.cancelled:
                raise Cancelled
            slot = self._free.pop() if self._free else Slot(self)
            slot.ticket, self._exclusive = ticket, alone
            self._busy.append(slot)
            for busy in self._busy:
                busy.was_shared = len(self._busy) > 1
            return slot

    def _is_full(self, alone: bool) -> bool:
        return self._exclusive or len(self._busy) >= (1 if alone else self.jobs)

    def _wait_for_turn(self, ticket: Ticket, alone: bool) -> None:
        self._waiting.append(place := (-ticket.priority, next(self._arrivals)))
        try:
            while not (self._closed or ticket.cancelled):
                if place == min(self._waiting) and not self._is_full(alone):
                    return
                self._changed.wait()
        finally:
            self._waiting.remove(place)
            self._changed.notify_all()

    def _give_back(self, slot: Slot) -> None:
        with self._changed:
            self._busy.remove(slot)
            self._exclusive = False
            if any(sandbox.broken for sandbox in slot.sandboxes):
                for sandbox in (*slot.sandboxes, *slot.interpreters.values()):
                    self.discard(sandbox)
            else:
                self._free.append(slot)
            if self._waiting or self._closed:
                self._changed.notify_all()
