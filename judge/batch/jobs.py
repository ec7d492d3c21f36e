"""One student's solution as a job that can be judged on any machine."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from judge import extras
from judge.errors import Unsupported, UsageError
from judge.judging import submission
from judge.judging.events import Progress, silent
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import Options
from judge.model import Problem, Report, Sender, Solution

if TYPE_CHECKING:
    from judge.batch.cluster import Cluster


class Job(NamedTuple):
    """Plain data, so that it can be sent anywhere."""

    number: int  # by which its sender knows it
    student: str
    submission: str  # the file, as the teacher would find it
    solution: Solution
    sender: Sender | None = None
    every_case: bool = True  # go on after a failure
    for_outsider: bool = True  # as in Options; False for the workspace's owner

    def signed(self, report: Report) -> Report:
        return report._replace(student=self.student, submission=self.submission, sender=self.sender)


class Where(NamedTuple):
    """Where jobs are judged."""

    cluster: str | None = None  # a Dask scheduler's address, or "local"
    unconfined: bool = False  # this machine will do, whatever its sandbox


# Judges jobs, drawing each only shortly before its turn, and yields them as they end.
# It is told how many there are, at most.
Runner = Callable[[Iterable[Job], int], Iterator[tuple[Job, Report]]]


def cluster(address: str, executor: Executor) -> "contextlib.AbstractContextManager[Cluster]":
    extras.require("cluster", "--cluster needs Dask")
    from judge.batch.cluster import connected

    return connected(address, executor.jobs)


@contextlib.contextmanager
def runner(prepared: PreparedProblem, where: Where) -> Iterator[Runner]:
    submission.check_cases(prepared.problem)
    if where.cluster:
        with cluster(where.cluster, prepared.executor) as dask, dask.runner(prepared) as remote:
            yield remote
        return
    confinement = prepared.executor.confinement
    if confinement.tier != "full" and not where.unconfined:
        mend = f"{confinement.advice}; or pass --allow-unconfined"
        raise UsageError(f"others' code is not run while the sandbox is {confinement.tier}; {mend}")
    prepared.build_referees()  # a checker that does not build fails once, not for each student

    def run(jobs: Iterable[Job], count: int) -> Iterator[tuple[Job, Report]]:
        each = max(1, prepared.executor.jobs // max(count, 1))
        return prepared.executor.as_completed(lambda job: (job, judge(prepared, job, each)), jobs)

    yield run


def judge(
    prepared: PreparedProblem, job: Job, jobs: int = 1, progress: Progress = silent
) -> Report:
    """A class has too many details, so only the first failure and the samples keep theirs."""
    options = Options(job.every_case, jobs, for_outsider=job.for_outsider)
    try:
        report = prepared.judge(job.solution, options, progress)
    except Unsupported as error:  # a compiler that this machine lacks is no fault of a student
        return failed(prepared.problem, job, error.text, prepared.executor.confinement.tier)
    first = report.failure
    cases = (
        case
        if case is first or case.sample
        else case._replace(
            message=case.message[:200],
            stdout=None,
            stderr="",
            input=None,
            difference=None,
            dialogue="",
        )
        for case in report.cases
    )
    return job.signed(report._replace(cases=tuple(cases)))


def failed(problem: Problem, job: Job, message: str, sandbox: str) -> Report:
    """The JE of a job that could not be judged."""
    report = submission.unjudged(problem, job.solution, problem.limits, message)
    return job.signed(report._replace(sandbox=sandbox))
