"""Run: the part of a problem's page that tries a solution on the samples or on an own input.

A browser forgets the files that were chosen, so the run's task keeps them. One file goes into the
box for code. Several are named in the form, whose field `kept` then stands for them.
"""

import time
from typing import Any, NamedTuple
from urllib.parse import quote

from judge.batch.testrun import TestRun
from judge.errors import UsageError
from judge.judging.executor import Ticket
from judge.model import Problem, Report, Solution, Verdict
from judge.solutions.reference import brute_forces
from judge.text import decode
from judge.web.site import Visit
from judge.web.tasks import Task
from judge.workflows.contest.upload import Upload, own_files

_QUICK = 0.5  # seconds; a run of the jury's that ends by then is on the page at once
_SELDOM = 2  # seconds between two looks at a team's run, once it has taken that long


class Run(NamedTuple):
    """What the form asked for."""

    problem: str
    upload: Upload
    solution: Solution
    input: str
    group: str  # whose limits hold; "" for the problem's own
    debug: bool
    on_samples: bool  # `input` and `group` are then only kept for the form

    @property
    def test_run(self) -> TestRun:
        if self.on_samples:
            return TestRun(debug=self.debug)
        return TestRun(self.input.encode(errors="replace"), self.group, self.debug)

    @property
    def files(self) -> dict[str, bytes]:
        return own_files(self.solution)

    @property
    def fits_the_box(self) -> bool:
        return len(self.files) == 1


def start(visit: Visit, problem: Problem, upload: Upload, is_awaited: bool) -> Task:
    """Starts a run in place of the person's last one, unless that is the same and is still going.

    The jury may have one going on each problem, and a team one in all. A run that `is_awaited` has
    ended when this returns. It replaces none, so a script may start several at once.
    """
    id, contest, sender = problem.id, visit.contest, visit.view.viewer
    solution = contest.solution(visit.view, id, upload)
    fields = visit.field("input"), visit.field("group"), bool(visit.field("debug"))
    order = Run(id, upload, solution, *fields, on_samples=bool(visit.field("samples")))
    contest.test_runs.check(sender, problem, order.test_run)

    def work(task: Task) -> Report:
        ticket = Ticket()
        task.on_stop(lambda: contest.test_runs.stop(ticket))
        return contest.test_runs.judge(sender, id, solution, order.test_run, task.status, ticket)

    def page(task: str) -> str:
        return f"/problems/{quote(id)}?run={task}#outcome"

    with (tasks := visit.site.tasks).lock:
        task = tasks.start(Task(sender.id, order, page, is_teams=not sender.admin), work)
        for other in tasks.of(sender.id):
            is_here = isinstance(other.order, Run) and other.order.problem == id
            if other is not task and not is_awaited and (is_here or other.is_teams):
                other.stop()
    if sender.admin:  # a team's wait would hold a thread that submissions need
        task.wait(None if is_awaited else _QUICK)
    return task


def status_of(task: Task) -> int:
    """Returns the HTTP status by which a script learns whether its solution was run."""
    if not task.outcome:
        return 400
    return {Verdict.CE: 400, Verdict.JE: 503}.get(task.outcome.verdict, 200)


def kept_files(visit: Visit) -> list[tuple[str, bytes]]:
    """Returns the files of an earlier run, if the form asks for them."""
    if not visit.field("kept"):
        return []
    if not (found := _find(visit, visit.field("kept"))):
        raise UsageError("the files of that run are no longer kept; choose them again")
    return found[1].upload.files


def page_values(visit: Visit, problem: Problem, id: str) -> dict[str, Any]:
    """Gives the page the run with this id, and fills the form from that.

    With no id, a refused form gets back the run whose files it asked for.
    """
    if not (found := _find(visit, id or visit.field("kept"))):
        return {"run": None, "kept": [], "run_is_lost": bool(id)}
    task, order = found
    settings = visit.contest.catalog.last_good(problem.id).prepared.settings
    if id:
        visit.fields |= {"input": order.input, "group": order.group, "debug": "1" * order.debug}
        visit.fields["language"] = order.solution.language
        if order.fits_the_box:
            visit.fields["code"] = decode(*order.files.values())
    is_slow = task.is_teams and time.monotonic() > task.started + _SELDOM
    return {
        "run": task,
        "live_seconds": _SELDOM if is_slow else None,
        "kept": [] if order.fits_the_box else list(order.files),
        "has_reference": bool(problem.authoring.reference or brute_forces(problem, settings)),
        "here": task.page.partition("#")[0],
    }


def _find(visit: Visit, id: str) -> tuple[Task, Run] | None:
    task = visit.site.tasks.find(visit.view.viewer.id, id)
    if task and isinstance(task.order, Run) and task.order.problem == visit.path_part("problem"):
        return task, task.order
    return None
