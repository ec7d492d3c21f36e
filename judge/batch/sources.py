"""Judges sources that a program sends as text, in any number. This is the work behind `Judge`."""

import atexit
import collections
import contextlib
import os
import queue
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future

from judge.batch import jobs, runners
from judge.batch.jobs import Job
from judge.batch.open_problems import OpenProblem, OpenProblems
from judge.errors import Cancelled, JudgeError, UsageError
from judge.judging import machine, regex_checker
from judge.judging.executor import Executor, Ticket
from judge.model import Problem, Report, Solution
from judge.solutions import from_text

_AHEAD = 16  # sources for each thread that may wait behind a slow one, whose report comes first


class SourceJudge:
    """Owns an executor, and the connection to a cluster if there is one.

    Each call judges on threads of its own. So its caller only ever waits, and Ctrl+C can interrupt
    no conversation with a launcher.
    """

    def __init__(self, count: int | None, cluster: str | None, allow_unconfined: bool) -> None:
        self._process = os.getpid()
        self._ticket = Ticket()  # the parent of each call's
        self._changed = threading.Condition()
        self._busy_threads = 0
        self._closing = threading.Lock()  # the first `close` takes it for good
        self._connection = contextlib.ExitStack()
        self._executor = executor = Executor(count, endless=True)
        self._cluster = None
        try:
            if cluster:
                self._cluster = self._connection.enter_context(runners.cluster(cluster, executor))
            else:
                executor.prestart(executor.jobs)
                if not allow_unconfined:
                    jobs.require_full_sandbox(executor, override="allow_unconfined=True")
        except BaseException:
            executor.close()
            raise
        self._problems = OpenProblems(executor, self._cluster)
        atexit.register(self.close)

    def close(self) -> None:
        """Stops all work, and waits until nothing of it is left."""
        if os.getpid() != self._process:
            return  # a fork has copies of the sockets, and hanging up would end its parent's runs
        if not self._closing.acquire(blocking=False):
            return
        atexit.unregister(self.close)
        with self._connection:
            self._executor.cancel(self._ticket)
            self._executor.close()
            with self._changed:
                self._changed.wait_for(lambda: not self._busy_threads)
            self._problems.close()
            regex_checker.close_idle()

    def close_soon(self) -> None:
        """For the garbage collector, which may run on a thread that `close` would wait for."""
        if not self._closing.locked():
            threading.Thread(target=self.close, name="judge", daemon=False).start()

    def reports(
        self, items: Iterable[object], all_cases: bool, count: int | None
    ) -> Iterator[Report]:
        """Yields a report for each item, in order. `count` is their number, if it is known.

        If there are fewer items than launchers, each runs its cases on an equal share of those.
        """
        self._check_is_usable()
        at_once = self._executor.jobs
        launchers = max(1, at_once // count) if count else 1
        if self._cluster:  # twice its threads, so that each has the next job at hand
            at_once = max(at_once, 2 * self._cluster.threads)
        ticket = self._ticket.child()

        def judge(item: object) -> Report:
            with self._busy(ticket):
                return self._judge(item, all_cases, launchers, ticket)

        try:
            with contextlib.closing(_in_order(judge, items, at_once)) as futures:
                for future in futures:
                    future.exception()  # waits
                    self._check_is_usable()  # what was stopped by `close` has no verdict
                    yield future.result()
        finally:
            if os.getpid() == self._process:
                self._executor.cancel(ticket)

    def _judge(self, item: object, all_cases: bool, launchers: int, ticket: Ticket) -> Report:
        match item:
            case [source, Problem() as problem, str(language)]:
                with self._problems.use(problem) as opened:
                    job = Job(0, "", "", Solution("", language), every_case=all_cases)
                    job = job._replace(for_outsider=False, is_stored=False)
                    return _report(opened, job, source, launchers, ticket)
        raise UsageError(
            "give a source, a Problem and a language's name, "
            "as in ('print(5)', judge.load_problem('sum'), 'python')"
        )

    @contextlib.contextmanager
    def _busy(self, ticket: Ticket) -> Iterator[None]:
        with self._changed:
            if ticket.cancelled:
                raise Cancelled
            self._busy_threads += 1
        try:
            yield
        finally:
            with self._changed:
                self._busy_threads -= 1
                self._changed.notify_all()

    def _check_is_usable(self) -> None:
        if os.getpid() != self._process:
            raise UsageError("this Judge belongs to another process; make one in each process")
        if self._ticket.cancelled:
            raise UsageError("this Judge is closed; take its reports inside the `with` block")


def _report(
    opened: OpenProblem, job: Job, source: object, launchers: int, ticket: Ticket
) -> Report:
    prepared = opened.prepared
    try:
        with prepared.executor.temporary_folder() as folder:
            solution = from_text.solution(
                source, job.solution.language, prepared.problem, prepared.settings, folder
            )
        job = job._replace(submission=solution.name, solution=solution)
        return opened.judge(job, launchers, ticket)
    except JudgeError:
        raise
    except Exception as error:  # one source must not end the rest
        return jobs.failed(prepared.problem, job, machine.describe(error), "none")


def _in_order(
    work: Callable[[object], Report], items: Iterable[object], at_once: int
) -> Generator[Future[Report], None, None]:
    """Starts the work on each item, and yields its future once that is the one to wait for.

    The items are drawn on the caller's thread, and only while no result is due. If the iterable
    raises an error, that comes after the futures of all the items before it.

    A `ThreadPoolExecutor` will not do. Once the main thread has ended, it takes no work from the
    other threads, and it makes the program wait for all the work that it has.
    """
    waiting, threads = collections.deque[Future[Report]](), 0
    tasks = queue.SimpleQueue[tuple[object, Future[Report]] | None]()

    def serve() -> None:
        for item, future in iter(tasks.get, None):
            try:
                future.set_result(work(item))
            except BaseException as error:
                future.set_exception(error)

    try:
        try:
            for item in items:
                if threads < at_once:
                    threads += 1
                    threading.Thread(target=serve, name="judge", daemon=True).start()
                waiting.append(Future())
                tasks.put((item, waiting[-1]))
                while waiting and (waiting[0].done() or len(waiting) >= _AHEAD * at_once):
                    yield waiting.popleft()
        except Exception as error:
            waiting.append(Future())
            waiting[-1].set_exception(error)
        while waiting:
            yield waiting.popleft()
    finally:
        for _ in range(threads):
            tasks.put(None)
