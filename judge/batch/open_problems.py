"""Keeps the problems that a program has used of late ready for its next source."""

import contextlib
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING

from judge.authoring.prepare import prepare
from judge.batch import jobs
from judge.batch.jobs import Job
from judge.judging.executor import Executor, Ticket
from judge.judging.manifest import Manifest
from judge.judging.submission import check_cases
from judge.model import Problem, Report

if TYPE_CHECKING:
    from judge.batch.cluster import Cluster

_KEPT = 32


class OpenProblem:
    """A problem that is prepared, and that the cluster has, if there is one."""

    def __init__(self, problem: Problem, executor: Executor, cluster: "Cluster | None") -> None:
        self.given = problem
        self.prepared = prepared = prepare(executor, problem)
        check_cases(prepared.problem)
        self.manifest = Manifest(prepared.problem, prepared.settings)
        self.users = 0
        self._stack = contextlib.ExitStack()
        self._remote = self._stack.enter_context(cluster.send(prepared)) if cluster else None

    def judge(self, job: Job, launchers: int, ticket: Ticket) -> Report:
        if self._remote:
            return self._remote.judge(job, ticket)
        return jobs.judge(self.prepared, job, launchers, ticket=ticket)

    def close(self) -> None:
        self._stack.close()


class OpenProblems:
    """Opens each problem once, and again when one of its files has changed. Any thread may use it.

    A problem is known by its identity, which its entry keeps from being reused. An entry is closed
    when it has been replaced or pushed out, and its last user is done.
    """

    def __init__(self, executor: Executor, cluster: "Cluster | None") -> None:
        self._executor, self._cluster = executor, cluster
        self._lock = threading.Lock()
        self._open: dict[int, OpenProblem] = {}  # the one that was used last comes last

    @contextlib.contextmanager
    def use(self, problem: Problem) -> Iterator[OpenProblem]:
        with self._lock:
            if (entry := self._open.get(id(problem))) and entry.manifest.changed():
                self._drop(entry)
            if not (entry := self._open.pop(id(problem), None)):
                entry = OpenProblem(problem, self._executor, self._cluster)
                entry.users += 1  # its place in the table counts as one
            self._open[id(problem)] = entry
            entry.users += 1
            if len(self._open) > _KEPT:
                self._drop(next(iter(self._open.values())))
        try:
            yield entry
        finally:
            with self._lock:
                self._release(entry)

    def close(self) -> None:
        with self._lock:
            for entry in list(self._open.values()):
                self._drop(entry)

    def _drop(self, entry: OpenProblem) -> None:
        del self._open[id(entry.given)]
        self._release(entry)

    def _release(self, entry: OpenProblem) -> None:
        entry.users -= 1
        if not entry.users:
            entry.close()
