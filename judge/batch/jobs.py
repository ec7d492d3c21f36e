"""One student's solution as a job that can be judged on any machine."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from judge.batch import testrun
from judge.batch.testrun import TestRun
from judge.errors import Unsupported, UsageError
from judge.judging import submission
from judge.judging.events import Progress, silent
from judge.judging.executor import Executor, Ticket
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import Options
from judge.judging.variants import Variant
from judge.model import Problem, Report, Sender, Solution, Verdict


class Job(NamedTuple):
    """A solution to judge, and whose it is. It is plain data, so it can be sent to a worker."""

    number: int  # lets the caller match a report with its job
    student: str
    submission: str  # the file, as the teacher would find it
    solution: Solution
    sender: Sender | None = None
    every_case: bool = True  # go on after a failure
    for_outsider: bool = True  # as in Options; False for the workspace's owner
    debug_cases: frozenset[str] = frozenset()  # if any, only these are judged, with the debug build
    test_run: TestRun | None = None  # if it is one, and no submission
    is_stored: bool = True  # whether its report goes into a store, which keeps few texts

    @property
    def priority(self) -> int:
        """A test run gets a launcher, or a cluster's thread, only when no submission wants it."""
        return -1 if self.test_run else 0

    def signed(self, report: Report) -> Report:
        """Returns the report with the student and the submission filled in."""
        return report._replace(student=self.student, submission=self.submission, sender=self.sender)


class Where(NamedTuple):
    """Where jobs are judged."""

    cluster: str | None = None  # a Dask scheduler's address, or "local"
    unconfined: bool = False  # whether this machine may be used without the full sandbox


# A runner takes jobs and an upper bound on their number, and yields each job with its report as
# it ends. On this machine it draws a job from the iterable only shortly before judging it.
Runner = Callable[[Iterable[Job], int], Iterator[tuple[Job, Report]]]


def require_full_sandbox(executor: Executor, override: str = "") -> None:
    """Raises UsageError unless this machine may run other people's code.

    `grade`, `rejudge`, a contest and each cluster worker all ask here. `override` is the flag, if
    the command has one, with which the user can go on regardless.
    """
    confinement = executor.confinement
    if confinement.tier != "full":
        advice = f"{confinement.advice}; or pass {override}" if override else confinement.advice
        text = f"others' code is not run while the sandbox is {confinement.tier}"
        raise UsageError(f"{text}; {advice}")


def judge(
    prepared: PreparedProblem,
    job: Job,
    jobs: int = 1,
    progress: Progress = silent,
    ticket: Ticket | None = None,
) -> Report:
    """Judges one job on `jobs` launchers. Cancelling the `ticket` stops it.

    The input and output of every case of a whole class would fill the store, so only the first
    failure and the samples keep theirs.
    """
    ticket = Ticket(job.priority, parent=ticket)
    options = Options(job.every_case, jobs, ticket=ticket, for_outsider=job.for_outsider)
    if job.debug_cases:
        chosen = [case for case in prepared.problem.cases if case.name in job.debug_cases]
        prepared = prepared.using(prepared.problem.only(chosen))
        # A TLE costs the checks' whole allowance, so the first is the last.
        options = options._replace(
            variant=Variant.DEBUG, give_up=lambda case: case.verdict is Verdict.TLE
        )
    try:
        if job.test_run:
            return testrun.judge(prepared, job.solution, job.test_run, options, progress)
        report = prepared.judge(job.solution, options, progress)
    except Unsupported as error:  # a compiler that this machine lacks is no fault of a student
        return failed(prepared.problem, job, error.text, prepared.executor.confinement.tier)
    if not job.is_stored:
        return job.signed(report)
    first = report.failure
    cases = (
        case
        if case is first or case.sample
        else case.without_texts()._replace(message=case.message[:200])
        for case in report.cases
    )
    return job.signed(report._replace(cases=tuple(cases)))


def failed(problem: Problem, job: Job, message: str, sandbox: str) -> Report:
    """Returns the JE report of a job that could not be judged."""
    report = submission.unjudged(problem, job.solution, problem.limits, message)
    return job.signed(report._replace(sandbox=sandbox))
