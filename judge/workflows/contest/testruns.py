"""Test runs in a contest. They touch neither the store nor the ledger, so they count nowhere."""

from judge.batch import jobs
from judge.batch.jobs import Job
from judge.batch.testrun import TestRun
from judge.errors import UsageError, warn
from judge.judging.events import Progress, Stage
from judge.judging.executor import Ticket
from judge.model import Problem, Report, Solution
from judge.model.contest import Account
from judge.workflows.contest.catalog import Catalog
from judge.workflows.contest.judges import Judges
from judge.workflows.contest.queue import FairQueue


class TestRuns:
    """Any thread may use it."""

    def __init__(self, catalog: Catalog, judges: Judges, queue: FairQueue) -> None:
        self._catalog, self._judges, self._queue = catalog, judges, queue

    @staticmethod
    def check(sender: Account, problem: Problem, run: TestRun) -> None:
        """Raises UsageError if this person cannot have this run."""
        if run.debug and not sender.admin:
            raise UsageError("the debug build is for the jury alone")
        if run.input is None and not any(case.sample for case in problem.cases):
            raise UsageError("this problem has no sample to run; give an input of your own")
        if run.group and run.group not in (one.name for one in problem.root.groups()):
            raise UsageError(f"there is no group {run.group} any more; choose another")

    def judge(
        self,
        sender: Account,
        id: str,
        solution: Solution,
        run: TestRun,
        progress: Progress,
        ticket: Ticket,
    ) -> Report:
        """Returns the whole report, which a team must get through its `View`.

        The jury's run starts at once, on this machine. A team's waits behind the submissions, and
        is then judged wherever those are.
        """
        job = Job(0, sender.name, solution.name, solution, test_run=run)
        if sender.admin:
            prepared = self._catalog.last_good(id).prepared
            return jobs.judge(prepared, job._replace(for_outsider=False), 1, progress, ticket)
        progress(Stage("waiting for its turn"))
        with self._queue.turn_to_test(sender.id, ticket, self._judges.test_run_capacity):
            progress(Stage("running"))
            report = self._judges.judge(id, job, progress, all_cores=False, ticket=ticket).report
        if report.has_error:
            warn(f"a test run of {sender.name} on {id} failed: {report.message}")
        return report

    def stop(self, ticket: Ticket) -> None:
        self._judges.cancel(ticket)
        self._queue.wake_tests()
