"""One student's solution as a job that can be judged on any machine."""

import contextlib
import importlib.util
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from judge.errors import Unsupported, UsageError
from judge.judging import submission
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import Options
from judge.model import Problem, Report, Sender, Solution


class Job(NamedTuple):
    """Plain data, so that it can be sent anywhere."""

    number: int  # by which its sender knows it
    student: str
    submission: str  # the file, as the teacher would find it
    solution: Solution
    sender: Sender | None = None

    def signed(self, report: Report) -> Report:
        return report._replace(student=self.student, submission=self.submission, sender=self.sender)


class Where(NamedTuple):
    """Where jobs are judged."""

    cluster: str | None = None  # a Dask scheduler's address, or "local"
    unconfined: bool = False  # this machine will do, whatever its sandbox


# Judges jobs, drawing each only shortly before its turn, and yields them as they end.
# It is told how many there are, at most.
Runner = Callable[[Iterable[Job], int], Iterator[tuple[Job, Report]]]


def runner(prepared: PreparedProblem, where: Where) -> contextlib.AbstractContextManager[Runner]:
    submission.check_cases(prepared.problem)
    if where.cluster:
        if not importlib.util.find_spec("distributed"):
            mend = "in the judge's checkout run `pip install '.[cluster]'`"
            raise UsageError(f"--cluster needs Dask; {mend}")
        from judge.workflows.teach.cluster import connected

        return connected(where.cluster, prepared)
    confinement = prepared.executor.confinement
    if confinement.tier != "full" and not where.unconfined:
        mend = f"{confinement.advice}; or pass --allow-unconfined"
        raise UsageError(f"others' code is not run while the sandbox is {confinement.tier}; {mend}")
    prepared.build_referees()  # a checker that does not build fails once, not for each student

    def run(jobs: Iterable[Job], count: int) -> Iterator[tuple[Job, Report]]:
        each = max(1, prepared.executor.jobs // max(count, 1))
        return prepared.executor.as_completed(lambda job: (job, judge(prepared, job, each)), jobs)

    return contextlib.nullcontext(run)


def judge(prepared: PreparedProblem, job: Job, jobs: int = 1) -> Report:
    """Every case is judged. A class has too many details, so only some keep theirs."""
    try:
        report = prepared.judge(job.solution, Options(every_case=True, jobs=jobs))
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
