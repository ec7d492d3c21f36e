"""Opens the place where jobs are judged: this machine, or a cluster."""

import contextlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from judge import extras
from judge.batch.jobs import Job, Runner, Where, judge, require_full_sandbox
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import check_cases
from judge.model import Report

if TYPE_CHECKING:
    from judge.batch.cluster import Cluster


def cluster(address: str, executor: Executor) -> "contextlib.AbstractContextManager[Cluster]":
    """Connects to a Dask scheduler. Dask is optional and slow to import, so it is loaded here."""
    extras.require("cluster", "a cluster needs Dask")
    from judge.batch.cluster import connected

    return connected(address, executor.jobs, executor.endless)


@contextlib.contextmanager
def runner(prepared: PreparedProblem, where: Where) -> Iterator[Runner]:
    """Gives a runner for the jobs of one problem.

    On this machine several jobs are judged at once. If there are fewer jobs than launchers, each
    job runs its cases on an equal share of the launchers.
    """
    check_cases(prepared.problem)
    if where.cluster:
        with cluster(where.cluster, prepared.executor) as dask, dask.send(prepared) as remote:
            yield remote.run
        return
    if not where.unconfined:
        require_full_sandbox(prepared.executor, override="--allow-unconfined")
    prepared.build_referees()  # a checker that does not build fails once, not for each student

    def run(jobs: Iterable[Job], count: int) -> Iterator[tuple[Job, Report]]:
        each = max(1, prepared.executor.jobs // max(count, 1))
        return prepared.executor.as_completed(lambda job: (job, judge(prepared, job, each)), jobs)

    yield run
