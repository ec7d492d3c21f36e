"""Judges a contest's submissions, on this machine or on a cluster."""

import contextlib
import threading
from typing import TYPE_CHECKING, NamedTuple

from judge.batch import jobs, runners
from judge.batch.jobs import Job
from judge.errors import Cancelled
from judge.judging import machine
from judge.judging.events import Progress
from judge.judging.executor import Executor, Ticket
from judge.model import Group, Problem, Report
from judge.search.failing_test.search import with_failed_test
from judge.workflows.contest.catalog import Catalog, Ready

if TYPE_CHECKING:
    from judge.batch.cluster import RemoteProblem

_TRIES = 3


class Judged(NamedTuple):
    problem: Problem
    digest: str  # of the problem's files
    report: Report


class Judges:
    """Turns jobs into reports. `capacity` is how many should be judged at a time.

    Test runs come on top of that. They may take half of the cores, so that on more than one core a
    submission always finds one that no test run holds.
    """

    def __init__(
        self, stack: contextlib.ExitStack, executor: Executor, catalog: Catalog, address: str | None
    ) -> None:
        """Connects to the cluster at `address`, if any. What it opens is closed with `stack`."""
        self._stack, self._executor, self._catalog = stack, executor, catalog
        self._sent: dict[tuple[str, str], RemoteProblem] = {}
        self._lock = threading.Lock()
        self._cluster = stack.enter_context(runners.cluster(address, executor)) if address else None
        threads = self._cluster.threads if self._cluster else 0
        # One more than can run, so that a quick submission passes slow ones case by case.
        self.capacity = threads + executor.jobs + 1
        self.test_run_capacity = max((threads or executor.jobs) // 2, 1)
        if catalog.set.path and not address:
            jobs.require_full_sandbox(executor)

    def judge(
        self, id: str, job: Job, progress: Progress, all_cores: bool, ticket: Ticket | None = None
    ) -> Judged:
        """Judges a job against one version of its problem's files.

        If the files change during the judging, it starts again, up to three times in all. It raises
        only Cancelled. Anything else that goes wrong is returned as a JE. Cancelling the `ticket`
        stops the runs on this machine; a cluster goes on to the job's end.
        """
        try:
            for _ in range(_TRIES):
                ready = self._catalog.reload(id)
                digest = ready.manifest.digest
                report = self._report(ready, job, progress, all_cores, ticket)
                if not job.for_outsider:  # the workspace is served alone
                    report = with_failed_test(ready.prepared, job.solution, report)
                if self._catalog.is_current(ready):
                    return Judged(ready.prepared.problem, digest, report)
            message = "the problem's files keep changing; rejudge once they are saved"
        except Cancelled:
            raise
        except Exception as error:  # one submission must not stop the contest
            message = machine.describe(error)
        known = (problem for problem in self._catalog.set.problems if problem.id == id)
        problem = next(known, Problem(id, self._catalog.home / "problems" / id, Group("", ())))
        return Judged(problem, "", jobs.failed(problem, job, message, "none"))

    def cancel(self, ticket: Ticket) -> None:
        self._executor.cancel(ticket)

    def _report(
        self, ready: Ready, job: Job, progress: Progress, all_cores: bool, ticket: Ticket | None
    ) -> Report:
        if not self._cluster:
            at_once = ready.prepared.executor.jobs if all_cores else 1
            return jobs.judge(ready.prepared, job, at_once, progress, ticket)
        with self._lock:
            if (key := (ready.loaded.id, ready.manifest.digest)) not in self._sent:
                self._sent[key] = self._stack.enter_context(self._cluster.send(ready.prepared))
        return self._sent[key].judge(job)
