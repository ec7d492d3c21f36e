"""The part of a result's page that looks further into it, when the workspace is served alone.

One diagnosis runs at a time, since two would disturb each other's timings.
"""

import functools
from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import Response

from judge.cases.case_set import CaseSet
from judge.errors import UsageError, short_path
from judge.formats import workspace
from judge.judging.events import Stage
from judge.model import Report, Solution, Verdict
from judge.web import diagnoses, task_process
from judge.web.diagnoses import TOOLS, Diagnosis, Stressed
from judge.web.pages.render import redirect
from judge.web.pages.tasks import own_task
from judge.web.site import Visit, parse_id
from judge.web.tasks import Task
from judge.workflows.contest.contest import Contest
from judge.workflows.solve import stress


def start(visit: Visit) -> Response:
    """The form's `after` names the last task that its page showed, which tells a repeat."""
    number, tool = parse_id(visit.path_part("number")), visit.path_part("tool")
    history = visit.contest.store.history
    if tool not in TOOLS or not history.has_result(number):
        raise HTTPException(404)
    if reason := _why_not(visit, number, history.report(number)):
        raise UsageError(reason)
    order = Diagnosis(number, tool, parse_id(visit.field("amount")), visit.field("group"))
    submission = parse_id(visit.field("submission"))
    page = f"/submissions/{submission}#why" if submission else f"/history/{number}#why"
    with visit.site.tasks.lock:
        last = next(iter(_tasks(visit, number)), None)
        if not (last and last.order == order and last.id != visit.field("after")):
            _start_unless_busy(visit, order, page)
    return redirect(page)


def save(visit: Visit) -> Response:
    """Saves what `stress` found. Saving it twice writes nothing new."""
    task = own_task(visit)
    order, found = task.order, task.outcome
    if not (isinstance(order, Diagnosis) and isinstance(found, Stressed) and found.find.shrunk):
        raise UsageError("that task found no input to save")
    id = visit.contest.store.history.entry(order.result).problem
    cases = CaseSet(visit.contest.catalog.reload(id).prepared.problem)
    cases.check_can_save_finds(order.group)
    saved = stress.save(cases, found.find, order.group)
    task.outcome = found._replace(saved=short_path(saved or ""))
    return redirect(task.page)


def page_values(visit: Visit, number: int, report: Report | None) -> dict[str, Any]:
    """Returns what the page shows of a result's diagnoses. `number` is 0 while it has none.

    A crash that left no line, as in C, starts the debug build by itself, once. That comes after the
    verdict, and so adds nothing to the wait for it.
    """
    is_offered = bool(report and report.verdict not in (Verdict.CE, Verdict.JE))
    reason = _why_not(visit, number, report) if report and is_offered else ""
    with visit.site.tasks.lock:
        is_debugged = "debug" in map(_tool, _tasks(visit, number))
        if report and _lacks_line(report) and not (reason or is_debugged):
            _start_unless_busy(visit, Diagnosis(number, "debug"), f"{visit.request.url.path}#why")
        own, running = _tasks(visit, number), _running(visit)
    newest = {_tool(task): task for task in reversed(own)}
    shown = [task for task in own if task in newest.values() and task is not running]
    return {
        "number": number,
        "is_offered": is_offered and not reason,
        "why_not": reason,
        "running": running,
        "last": own[0].id if own else "",
        "tasks": shown,
        "tools": TOOLS,
        "faults": [fault for task in shown if task.outcome for fault in task.outcome.faults],
    }


def _lacks_line(report: Report) -> bool:
    case = report.failure
    has_crashed = bool(case and case.verdict is Verdict.RE and case.signal)
    return has_crashed and not (report.student or case and case.fault and case.fault.line)


def _why_not(visit: Visit, number: int, report: Report) -> str:
    """Says why the result cannot be looked into here, if it cannot."""
    history, id = visit.contest.store.history, report.problem
    entry = history.entry(number)
    is_elsewhere = entry.place and not entry.place.startswith("problems/")
    if (
        entry.is_of_other_cases
        or is_elsewhere
        or not workspace.specs(visit.contest.catalog.home, id)
    ):
        cause = "its problem or its cases are not those of this workspace"
    elif not isinstance(history.solution(number), Solution):
        cause = "an early release stored its source"
    else:
        return ""
    return f"{cause}, so use `judge explain` or `judge stress` on its file"


def _tool(task: Task) -> str:
    return task.order.tool if isinstance(task.order, Diagnosis) else ""


def _tasks(visit: Visit, number: int) -> list[Task]:
    own = visit.site.tasks.of(visit.view.viewer.id)
    return [one for one in own if isinstance(one.order, Diagnosis) and one.order.result == number]


def _running(visit: Visit) -> Task | None:
    own = visit.site.tasks.of(visit.view.viewer.id)
    return next((task for task in own if _tool(task) and task.is_running), None)


def _start_unless_busy(visit: Visit, order: Diagnosis, page: str) -> None:
    if not _running(visit):
        task = Task(visit.view.viewer.id, order, lambda _: page)
        visit.site.tasks.start(task, functools.partial(_work, visit.contest, order))


def _work(contest: Contest, order: Diagnosis, task: Task) -> object:
    history = contest.store.history
    report, solution = history.report(order.result), history.solution(order.result)
    task.status(Stage("reading the problem"))
    prepared = contest.catalog.reload(report.problem, task.status).prepared
    jobs = max(prepared.executor.jobs - 1, 1)  # a core is left for pages and submissions
    arguments = order, prepared.problem, solution, report
    return task_process.call(task, jobs, diagnoses.diagnose, *arguments)
