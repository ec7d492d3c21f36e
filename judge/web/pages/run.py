"""Run: the part of a problem's page that tries a solution on the owner's own input.

A browser forgets the files that were chosen, so the run's task keeps them. One file goes into the
box for code. Several are named in the form, whose field `kept` then stands for them.
"""

import functools
from typing import Any, NamedTuple
from urllib.parse import quote

from judge.errors import CompileError, UsageError
from judge.judging import casefiles
from judge.judging.events import Stage
from judge.judging.executor import Ticket
from judge.judging.prepared import PreparedProblem
from judge.judging.variants import Variant
from judge.model import CaseResult, Problem, Solution, Verdict
from judge.solutions.reference import brute_forces
from judge.text import decode
from judge.web.site import Visit
from judge.web.tasks import Task
from judge.workflows.contest.upload import Upload, own_files
from judge.workflows.solve import run as running

_QUICK = 0.5  # seconds; a run that ends by then is on the page at once


class Run(NamedTuple):
    """What the form asked for."""

    problem: str
    upload: Upload
    solution: Solution
    input: str
    group: str  # whose limits hold; "" for the problem's own
    debug: bool

    @property
    def files(self) -> dict[str, bytes]:
        return own_files(self.solution)

    @property
    def fits_the_box(self) -> bool:
        return len(self.files) == 1


def start(visit: Visit, id: str, upload: Upload) -> Task:
    """Starts a run in place of the person's last one, unless the same is still going."""
    solution = visit.contest.solution(visit.view, id, upload)
    prepared = visit.contest.catalog.last_good(id).prepared
    group, debug = visit.field("group"), bool(visit.field("debug"))
    if group and group not in (one.name for one in prepared.problem.root.groups()):
        raise UsageError(f"there is no group {group} any more; choose another")
    order = Run(id, upload, solution, visit.field("input"), group, debug)
    owner, tasks = visit.view.viewer.id, visit.site.tasks
    task = Task(owner, order, lambda task: f"/problems/{quote(id)}?run={task}#outcome")
    with tasks.lock:
        task = tasks.start(task, functools.partial(_work, prepared, order))
        for other in tasks.of(owner):
            if other is not task and isinstance(other.order, Run) and other.order.problem == id:
                other.stop()
    task.wait(_QUICK)
    return task


def kept_files(visit: Visit) -> list[tuple[str, bytes]]:
    """Returns the files of an earlier run, if the form asks for them."""
    if not visit.field("kept"):
        return []
    if not (found := _find(visit, visit.field("kept"))):
        raise UsageError("the files of that run are no longer kept; choose them again")
    if visit.field("code").strip():
        advice = "untick the files, or empty the box"
        raise UsageError(f"there is code in the box, and the files are ticked too; {advice}")
    return found[1].upload.files


def page_values(visit: Visit, problem: Problem) -> dict[str, Any]:
    """Gives the page the run that its address or its form names, and fills the form from that."""
    if not (found := _find(visit, visit.query("run") or visit.field("kept"))):
        return {"run": None, "kept": []}
    task, order = found
    settings = visit.contest.catalog.last_good(problem.id).prepared.settings
    if visit.query("run"):
        visit.fields |= {"input": order.input, "group": order.group, "debug": "1" * order.debug}
        visit.fields["language"] = order.solution.language
        if order.fits_the_box:
            visit.fields["code"] = decode(*order.files.values())
    return {
        "run": task,
        "kept": [] if order.fits_the_box else list(order.files),
        "has_reference": bool(problem.authoring.reference or brute_forces(problem, settings)),
        "here": task.page.partition("#")[0],
    }


def _find(visit: Visit, id: str) -> tuple[Task, Run] | None:
    task = visit.site.tasks.find(visit.view.viewer.id, id)
    if task and isinstance(task.order, Run) and task.order.problem == visit.path_part("problem"):
        return task, task.order
    return None


def _work(prepared: PreparedProblem, order: Run, task: Task) -> CaseResult:
    ticket = Ticket()
    task.on_stop(lambda: prepared.executor.cancel(ticket))
    task.status(Stage(f"building {order.solution.name}"))
    try:
        variant = Variant.DEBUG if order.debug else Variant.NORMAL
        built = prepared.build(order.solution, variant, ticket)
    except CompileError as error:
        return CaseResult("", Verdict.CE, message=str(error))
    task.notes += filter(None, [built.warnings])
    task.status(Stage("running"))
    given = casefiles.typed(order.input.encode(errors="replace"))
    return running.on_own_input(prepared, built, given, order.group, ticket)
