"""Work that a page starts and that outlasts its request, with its progress and a way to stop it.

A form starts a task and redirects to a page that shows it, so a reload starts nothing. Tasks live
in memory: the newest of each person are kept, and none outlasts the server. Teams are many, so
their tasks also share a fixed amount of memory, from which the oldest that have ended are dropped.
"""

import pickle
import secrets
import threading
import time
from collections.abc import Callable
from typing import Any

from judge.errors import Cancelled, UsageError, warn
from judge.judging import machine
from judge.model import MIB
from judge.report.live import Status

_KEPT, _KEPT_OF_A_TEAM = 20, 5  # tasks of one person that have ended
_TEAMS_BYTES = 48 * MIB
_THREAD_BYTES = 64 << 10  # what a task is charged for its thread, which also bounds their number
_SECONDS_TO_STOP = 10


class Task:
    """One piece of work on a thread of its own. Any thread may read it, or stop it."""

    def __init__(
        self, owner: str, order: object, page: Callable[[str], str], is_teams: bool = False
    ) -> None:
        """`order` is a value that says what was asked for. `page` gives its address, by its id."""
        self.id = secrets.token_hex(8)  # a page from before a restart must name no new task
        self.owner, self.order, self.page = owner, order, page(self.id)
        self.is_teams, self.started = is_teams, time.monotonic()
        self.size = self._size_of(order) + _THREAD_BYTES * is_teams  # of the teams' memory
        self.status = Status()  # the work reports its progress to this
        self.notes: list[str] = []  # what a command would print on standard error
        self.outcome: Any = None
        self.error = ""
        self.was_stopped = False
        self._ended = threading.Event()
        self._lock = threading.Lock()
        self._interrupt: Callable[[], object] = lambda: None

    @property
    def is_running(self) -> bool:
        return not self._ended.is_set()

    def wait(self, seconds: float | None) -> None:
        self._ended.wait(seconds)

    def on_stop(self, interrupt: Callable[[], object]) -> None:
        """The work says here how to end its runs. Raises Cancelled if it is stopped already."""
        with self._lock:
            if self.was_stopped:
                raise Cancelled
            self._interrupt = interrupt

    def stop(self) -> None:
        with self._lock:
            if self.is_running and not self.was_stopped:
                self.was_stopped = True
                self._interrupt()

    def run(self, work: Callable[["Task"], object]) -> None:
        outcome, error = None, ""
        try:
            outcome = work(self)
        except Exception as failure:  # its page must not wait for ever
            error = machine.describe(failure)
            if machine.is_bug(failure):
                warn(error)
        with self._lock:
            if not self.was_stopped:  # a run that was cut short proves nothing
                self.outcome, self.error = outcome, error
            self.size = self._size_of((self.order, self.outcome))
            self._ended.set()

    def _size_of(self, value: object) -> int:
        return len(pickle.dumps(value)) if self.is_teams else 0


class Tasks:
    """All the tasks of a server. Any thread may use it."""

    def __init__(self) -> None:
        self.lock = threading.RLock()  # hold it from looking at the tasks until starting one
        self._tasks: list[Task] = []
        self._is_closed = False

    def of(self, owner: str) -> list[Task]:
        """Lists a person's tasks, newest first."""
        return [task for task in reversed(self._tasks) if task.owner == owner]

    def find(self, owner: str, id: str) -> Task | None:
        return next((task for task in self.of(owner) if task.id == id), None)

    def start(self, task: Task, work: Callable[[Task], object]) -> Task:
        """Starts a task, unless its owner's same order is under way. Returns the one that runs."""
        with self.lock:
            if self._is_closed:
                raise Cancelled("the server is stopping")
            own = self.of(task.owner)
            for other in own:
                if other.is_running and not other.was_stopped and other.order == task.order:
                    return other
            ended = [other for other in own if not other.is_running]
            forgotten = set(ended[_KEPT_OF_A_TEAM if task.is_teams else _KEPT :])
            kept = [other for other in self._tasks if other not in forgotten]
            self._tasks = [*_with_room_for(task, kept), task]
            threading.Thread(target=task.run, args=(work,), daemon=True).start()
            return task

    def close(self) -> None:
        """Stops every task, and waits for their runs to end."""
        with self.lock:
            self._is_closed = True
        for task in self._tasks:
            task.stop()
        for task in self._tasks:
            task.wait(_SECONDS_TO_STOP)


def _with_room_for(task: Task, others: list[Task]) -> list[Task]:
    """Drops the teams' oldest tasks that have ended, until this one fits into their memory."""
    excess = task.size + sum(other.size for other in others) - _TEAMS_BYTES
    kept = []
    for other in others:
        if excess > 0 and other.is_teams and not other.is_running:
            excess -= other.size
        else:
            kept.append(other)
    if excess > 0 and task.is_teams:
        raise UsageError("too many test runs are waiting; try again in a minute, or submit")
    return kept
