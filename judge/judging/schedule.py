"""Judges cases in parallel, with the same result as judging them one after another.

Worker threads take cases in order, and so run ahead of the `Walk`. Their results wait in a table
until the walk asks for them. When the walk skips cases, those that are waiting are dropped and
those that are running are cancelled. The invariant is that the walk sees exactly the results that
it asks for, in its own order. So the number of jobs cannot change a report, and an error on a case
that the walk never reaches is never raised.

Handing a case to a launcher can take longer than running it. So while cases are quick, a worker
doubles the number that it takes at once, up to `MAX_SERIES`, and after a slow one it goes back to
one. It puts back the cases of a series that were not run.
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

# Returns the results of the first of the cases, and of any number that follow it.
JudgeSeries = Callable[[list[Case], Ticket], list[CaseResult]]
_QUICK = 0.005  # seconds to run and check one case


class Schedule:
    """Drives one walk to its end. Cases are known here by their index in `cases`.

    `_walk_lock` guards the walk and the results, and `_changed` guards the waiting and the running
    cases. A thread that needs both takes `_walk_lock` first.
    """

    def __init__(
        self,
        executor: Executor,
        ticket: Ticket,
        cases: list[Case],
        walk: Walk,
        judge: JudgeSeries,
        progress: Progress,
    ) -> None:
        self._executor, self._ticket, self._cases, self._walk = executor, ticket, cases, walk
        self._judge, self._progress = judge, progress
        # Two cases may be equal. `cases` keeps them all alive, so their ids cannot be reused.
        self._index = {id(case): index for index, case in enumerate(cases)}
        self._changed = threading.Condition()
        self._walk_lock = threading.Lock()
        self._needed = 0  # the case that the walk waits for; all before it are settled
        self._waiting = list(range(len(cases)))  # a heap
        self._running: dict[Ticket, int] = {}  # the index of the last case of each series
        self._results: dict[int, CaseResult | Exception] = {}
        self._error: Exception | None = None
        self._done = threading.Event()

    def run(self, jobs: int) -> None:
        """Returns when the walk has ended. A single job runs on the calling thread."""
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
        """One worker: judges a series, and feeds the walk all the results that are now due."""
        series_length = 1
        while taken := self._take(series_length, jobs):
            indexes, ticket = taken
            results: Sequence[CaseResult | Exception]
            start = time.monotonic()
            try:
                results = self._judge([self._cases[index] for index in indexes], ticket)
            except Exception as error:  # it matters only if the walk gets this far
                results = [error]
            is_quick = time.monotonic() - start < _QUICK * len(results)
            series_length = min(2 * len(results), MAX_SERIES) if is_quick else 1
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

    def _take(self, series_length: int, jobs: int) -> tuple[list[int], Ticket] | None:
        """Takes the next cases, but no more than this worker's share of those that are left.

        If none is waiting while a series runs, it waits, since that series may put some back.
        """
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or not self._running)
            count = min(series_length, math.ceil(len(self._waiting) / jobs))
            indexes = [heapq.heappop(self._waiting) for _ in range(count)]
            if not indexes:
                return None
            self._running[ticket := self._ticket.child()] = indexes[-1]
            return indexes, ticket

    def _step(self, result: CaseResult | Exception | None) -> None:
        """Gives the walk the result that it waits for, or starts it if that is None."""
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
        """Drops or cancels every case before this one, since the walk no longer needs it."""
        with self._changed:
            self._needed = max(self._needed, index)
            while self._waiting and self._waiting[0] < index:
                heapq.heappop(self._waiting)
            for ticket, last in self._running.items():
                if last < index:
                    self._executor.cancel(ticket)
