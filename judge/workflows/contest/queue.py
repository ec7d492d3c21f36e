"""Decides the order of judging, so that no team can hold the others up."""

import contextlib
import itertools
import threading
from collections.abc import Callable, Iterator

from judge.errors import Cancelled
from judge.judging.executor import Ticket
from judge.model.contest import Submission


class FairQueue:
    """A round-robin queue over teams.

    Each team has at most one submission being judged. Among the other teams' submissions, new ones
    go before rejudges. Within each of those two kinds, the team that was served longest ago goes
    next, with its oldest submission. The queue lives in memory, and is rebuilt at the start from
    the submissions that the store marks as queued.

    Test runs have a line of their own, in order of arrival, and take no submission's place. One
    starts only when no submission that could start is waiting, and its team has no other going.
    """

    def __init__(self, judge: Callable[[Submission], None]) -> None:
        self._judge = judge
        lock = threading.RLock()
        self._changed, self._test_may_start = threading.Condition(lock), threading.Condition(lock)
        self._waiting: dict[int, Submission] = {}
        self._busy: set[str] = set()
        self._served: dict[str, int] = {}  # each team's last turn
        self._tests_waiting: dict[Ticket, str] = {}  # with the team of each
        self._testing: set[str] = set()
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

    @contextlib.contextmanager
    def turn_to_test(self, team: str, ticket: Ticket, at_once: int) -> Iterator[None]:
        """Waits until a test run may start, and counts it as one of `at_once` during the block.

        Raises Cancelled if the ticket is cancelled first. Whoever cancels it calls `wake_tests`.
        """

        def is_next() -> bool:
            if len(self._testing) >= at_once or any(self._startable()):
                return False
            free = (one for one, its in self._tests_waiting.items() if its not in self._testing)
            return next(free, None) is ticket

        with self._changed:
            self._tests_waiting[ticket] = team
            self._test_may_start.wait_for(
                lambda: ticket.cancelled or self.closed.is_set() or is_next()
            )
            del self._tests_waiting[ticket]
            self.wake_tests()
            if ticket.cancelled or self.closed.is_set():
                raise Cancelled
            self._testing.add(team)
        try:
            yield
        finally:
            with self._changed:
                self._testing.remove(team)
                self.wake_tests()

    def wake_tests(self) -> None:
        with self._changed:
            self._test_may_start.notify_all()

    def close(self) -> None:
        with self._changed:
            self.closed.set()
            self._changed.notify_all()
            self.wake_tests()

    def _startable(self) -> Iterator[Submission]:
        return (one for one in self._waiting.values() if one.team not in self._busy)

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
                if first := min(self._startable(), key=priority, default=None):
                    self._busy.add(first.team)
                    self._served[first.team] = next(self._turns)
                    self.wake_tests()
                    return self._waiting.pop(first.id)
                self._changed.wait()
        return None
