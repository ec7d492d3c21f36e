"""Decides the order of judging, so that no team can hold the others up."""

import itertools
import threading
from collections.abc import Callable

from judge.model.contest import Submission


class FairQueue:
    """A round-robin queue over teams.

    Each team has at most one submission being judged. Among the other teams' submissions, new ones
    go before rejudges. Within each of those two kinds, the team that was served longest ago goes
    next, with its oldest submission. The queue lives in memory, and is rebuilt at the start from
    the submissions that the store marks as queued.
    """

    def __init__(self, judge: Callable[[Submission], None]) -> None:
        self._judge = judge
        self._changed = threading.Condition()
        self._waiting: dict[int, Submission] = {}
        self._busy: set[str] = set()
        self._served: dict[str, int] = {}  # each team's last turn
        self._turns = itertools.count(1)
        self._threads: list[threading.Thread] = []
        self.closed = threading.Event()

    @property
    def is_crowded(self) -> bool:
        """Tells whether several submissions are being judged, and so must share the cores."""
        return len(self._busy) > 1

    def start(self, workers: int) -> None:
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in range(workers)]
        for thread in self._threads:
            thread.start()

    def put(self, submission: Submission) -> None:
        with self._changed:
            self._waiting[submission.id] = submission
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self.closed.set()
            self._changed.notify_all()

    def _work(self) -> None:
        while submission := self._take():
            try:
                self._judge(submission)
            finally:
                with self._changed:
                    self._busy.remove(submission.team)
                    self._changed.notify()

    def _take(self) -> Submission | None:
        """Waits for the next submission to judge. Returns None once the queue is closed."""

        def priority(one: Submission) -> tuple[bool, int, int]:
            return bool(one.judgement), self._served.get(one.team, 0), one.id

        with self._changed:
            while not self.closed.is_set():
                free = (one for one in self._waiting.values() if one.team not in self._busy)
                if first := min(free, key=priority, default=None):
                    self._busy.add(first.team)
                    self._served[first.team] = next(self._turns)
                    return self._waiting.pop(first.id)
                self._changed.wait()
        return None
