"""Judges cases side by side, with the result of judging them one after another.

Workers run ahead of the walk. What the walk turns out not to need is cancelled or dropped.
"""

import threading
from collections.abc import Callable

from judge.judging.events import Progress
from judge.judging.scoring import Walk
from judge.model import Case, CaseResult
from judge.sandbox.pool import Pool, Slot


class Schedule:
    def __init__(
        self,
        pool: Pool,
        cases: list[Case],
        walk: Walk,
        judge: Callable[[Slot, Case], CaseResult],
        progress: Progress,
    ) -> None:
        self._pool, self._cases, self._walk = pool, cases, walk
        self._judge, self._progress = judge, progress
        self._index = {id(case): index for index, case in enumerate(cases)}
        self._lock = threading.Lock()
        self._walk_lock = threading.Lock()
        self._needed = 0  # the case that the walk waits for; all before it are settled
        self._next = 0
        self._running: dict[int, Slot] = {}
        self._results: dict[int, CaseResult | Exception] = {}
        self._error: Exception | None = None
        self._done = threading.Event()

    def run(self, jobs: int) -> None:
        try:
            self._step(None)
            if (count := min(jobs, len(self._cases))) == 1:
                self._work()
            for _ in range(count if count > 1 else 0):
                threading.Thread(target=self._work, daemon=True).start()
            self._done.wait()
        finally:
            self._move_to(len(self._cases))
        if self._error:
            raise self._error

    def _work(self) -> None:
        while (index := self._take()) < len(self._cases):
            result: CaseResult | Exception | None
            try:
                result = self._attempt(index)
            except Exception as error:  # it matters only if the walk gets this far
                result = error
            if result:
                with self._walk_lock:
                    self._results[index] = result
                    while self._needed in self._results and not self._done.is_set():
                        self._step(self._results.pop(self._needed))

    def _take(self) -> int:
        with self._lock:
            self._next = max(self._next, self._needed) + 1
            return self._next - 1

    def _attempt(self, index: int, alone: bool = False) -> CaseResult | None:
        with self._pool.slot(alone) as slot:
            with self._lock:
                if index < self._needed:
                    return None
                self._running[index] = slot
            try:
                result = self._judge(slot, self._cases[index])
            finally:
                with self._lock:
                    del self._running[index]
            shared = slot.shared
        if shared and result.is_near_miss:  # a neighbour may have slowed it
            return self._attempt(index, alone=True)
        return result

    def _step(self, result: CaseResult | Exception | None) -> None:
        try:
            if isinstance(result, Exception):
                raise result
            if result:
                self._progress.advance(f"{result.name} {result.verdict}")
            case = self._walk.steps.send(result) if result else next(self._walk.steps)
            self._move_to(self._index[id(case)])
        except Exception as error:
            self._error = None if isinstance(error, StopIteration) else error
            self._move_to(len(self._cases))
            self._done.set()

    def _move_to(self, index: int) -> None:
        with self._lock:
            self._needed = max(self._needed, index)
            for running, slot in self._running.items():
                if running < index:
                    slot.cancel()
