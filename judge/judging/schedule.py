"""Judges cases side by side, with the result of judging them one after another.

Workers run ahead of the walk. What the walk turns out not to need is cancelled or dropped.
While runs are so quick that handing them over would take longer, a worker takes a series at once.
"""

import heapq
import math
import threading
import time
from collections.abc import Callable, Sequence

from judge.judging.events import CaseJudged, Progress
from judge.judging.executor import Executor, Ticket
from judge.judging.scoring import Walk
from judge.model import Case, CaseResult
from judge.sandbox.launcher.wire import MAX_SERIES

Judge = Callable[[list[Case], Ticket], list[CaseResult]]  # of the first case, and maybe of more
_QUICK = 0.005  # seconds for a case, with its check


class Schedule:
    def __init__(
        self,
        executor: Executor,
        ticket: Ticket,
        cases: list[Case],
        walk: Walk,
        judge: Judge,
        progress: Progress,
    ) -> None:
        self._executor, self._ticket, self._cases, self._walk = executor, ticket, cases, walk
        self._judge, self._progress = judge, progress
        self._index = {id(case): index for index, case in enumerate(cases)}
        self._changed = threading.Condition()
        self._walk_lock = threading.Lock()
        self._needed = 0  # the case that the walk waits for; all before it are settled
        self._waiting = list(range(len(cases)))  # a heap
        self._running: dict[Ticket, int] = {}  # the index of each one's last case
        self._results: dict[int, CaseResult | Exception] = {}
        self._error: Exception | None = None
        self._done = threading.Event()

    def run(self, jobs: int) -> None:
        try:
            self._step(None)
            if (count := min(jobs, len(self._cases))) == 1:
                self._work(count)
            for _ in range(count if count > 1 else 0):
                threading.Thread(target=self._work, args=(count,), daemon=True).start()
            self._done.wait()
        finally:
            self._move_to(len(self._cases))
        if self._error:
            raise self._error

    def _work(self, jobs: int) -> None:
        most = 1
        while taken := self._take(most, jobs):
            indexes, ticket = taken
            results: Sequence[CaseResult | Exception]
            start = time.monotonic()
            try:
                results = self._judge([self._cases[index] for index in indexes], ticket)
            except Exception as error:  # it matters only if the walk gets this far
                results = [error]
            is_quick = time.monotonic() - start < _QUICK * len(results)
            most = min(2 * len(results), MAX_SERIES) if is_quick else 1
            with self._changed:
                del self._running[ticket]
                for index in indexes[len(results) :]:
                    if index >= self._needed:
                        heapq.heappush(self._waiting, index)
                self._changed.notify_all()
            with self._walk_lock:
                self._results.update(zip(indexes, results, strict=False))
                while self._needed in self._results and not self._done.is_set():
                    self._step(self._results.pop(self._needed))

    def _take(self, most: int, jobs: int) -> tuple[list[int], Ticket] | None:
        """The next cases, but no more than a fair share of those that are left."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or not self._running)
            count = min(most, math.ceil(len(self._waiting) / jobs))
            indexes = [heapq.heappop(self._waiting) for _ in range(count)]
            if not indexes:
                return None
            self._running[ticket := self._ticket.child()] = indexes[-1]
            return indexes, ticket

    def _step(self, result: CaseResult | Exception | None) -> None:
        try:
            if isinstance(result, Exception):
                raise result
            if result:
                self._progress(CaseJudged(result))
            case = self._walk.steps.send(result) if result else next(self._walk.steps)
            self._move_to(self._index[id(case)])
        except Exception as error:
            self._error = None if isinstance(error, StopIteration) else error
            self._move_to(len(self._cases))
            self._done.set()

    def _move_to(self, index: int) -> None:
        with self._changed:
            self._needed = max(self._needed, index)
            while self._waiting and self._waiting[0] < index:
                heapq.heappop(self._waiting)
            for ticket, last in self._running.items():
                if last < index:
                    self._executor.cancel(ticket)
