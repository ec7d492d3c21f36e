"""Judges cases side by side, with the result of judging them one after another.

Workers run ahead of the walk. What the walk turns out not to need is cancelled or dropped.
"""

import threading
from collections.abc import Callable

from judge.judging.events import CaseJudged, Progress
from judge.judging.executor import Executor, Ticket
from judge.judging.scoring import Walk
from judge.model import Case, CaseResult


class Schedule:
    def __init__(
        self,
        executor: Executor,
        ticket: Ticket,
        cases: list[Case],
        walk: Walk,
        judge: Callable[[Case, Ticket], CaseResult],
        progress: Progress,
    ) -> None:
        self._executor, self._ticket, self._cases, self._walk = executor, ticket, cases, walk
        self._judge, self._progress = judge, progress
        self._index = {id(case): index for index, case in enumerate(cases)}
        self._lock = threading.Lock()
        self._walk_lock = threading.Lock()
        self._needed = 0  # the case that the walk waits for; all before it are settled
        self._next = 0
        self._running: dict[int, Ticket] = {}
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
        while True:
            with self._lock:
                index = max(self._next, self._needed)
                if index >= len(self._cases):
                    return
                self._next = index + 1
                self._running[index] = ticket = self._ticket.child()
            result: CaseResult | Exception
            try:
                result = self._judge(self._cases[index], ticket)
            except Exception as error:  # it matters only if the walk gets this far
                result = error
            with self._lock:
                del self._running[index]
            with self._walk_lock:
                self._results[index] = result
                while self._needed in self._results and not self._done.is_set():
                    self._step(self._results.pop(self._needed))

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
        with self._lock:
            self._needed = max(self._needed, index)
            for running, ticket in self._running.items():
                if running < index:
                    self._executor.cancel(ticket)
