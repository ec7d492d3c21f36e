"""The tools of a result's page: the debug build, `explain` and `stress`.

Each runs in a task's process, calls the workflow of its command, and returns plain data for the
page. The words are the command's own. They are put together here, where no terminal wraps them.
"""

from typing import NamedTuple

from judge.batch import jobs
from judge.cases.case_set import CaseSet
from judge.errors import UsageError
from judge.judging.events import Building, Progress
from judge.judging.executor import Executor
from judge.judging.prepared import PreparedProblem
from judge.model import CaseResult, Fault, Problem, Report, Solution
from judge.report import chart, explanation, worst_case
from judge.report import stress as stress_report
from judge.report.chart import Chart
from judge.report.screen import Line
from judge.search.stress import Rounds
from judge.workflows.solve import stress, submit
from judge.workflows.solve.explain.explain import explain
from judge.workflows.solve.explain.growth import Growth

TOOLS = {"debug": "Debug build", "explain": "Explain", "stress": "Stress", "shrink": "Shrink"}
_BUDGET = 30


class Diagnosis(NamedTuple):
    """What was asked for."""

    result: int  # its number in the history
    tool: str
    amount: int = 0  # the seconds for `explain`, or the runs for `stress`; 0 is the default
    group: str = ""


class Debugged(NamedTuple):
    report: Report
    faults: list[Fault]


class Explained(NamedTuple):
    before: list[Line]  # what comes before the growth
    growth: Growth | None
    heading: list[Line]  # of the growth
    chart: Chart | None
    projection: explanation.Projection | None
    after: list[Line]
    faults: list[Fault]


class Stressed(NamedTuple):
    find: stress.Find
    remarks: list[Line]
    texts: dict[str, str]  # the input, the answer and the output, by their titles
    can_save: bool
    faults: list[Fault]
    saved: str = ""  # the path of the input, once it is saved


def diagnose(
    executor: Executor,
    progress: Progress,
    order: Diagnosis,
    problem: Problem,
    solution: Solution,
    report: Report,
) -> Debugged | Explained | Stressed:
    """`report` is the result that the page shows. Raises as the command does."""
    if report.student:
        jobs.require_full_sandbox(executor)
    prepared = PreparedProblem(executor, problem)
    failed = [case for case in problem.cases if report.failure and case.name == report.failure.name]
    if order.tool == "debug":
        checked = submit.with_checks(prepared, solution, failed, progress)
        return Debugged(checked, faults_of(checked.failure))
    if order.tool == "explain":
        return _explained(prepared, solution, order.amount or _BUDGET, progress)
    progress(Building(solution.name))
    cases, can_save = CaseSet(problem), bool(problem.authoring.case_folder)
    if order.tool == "shrink":
        if not failed:
            raise UsageError("the case that it failed is no longer there")
        find = stress.stress_cases(prepared, solution, failed, stress.Plan(), progress)
    else:
        group = cases.folder_for_find(order.group) if can_save or order.group else ""
        plan = stress.Plan(Rounds(order.amount or Rounds().runs), group=group)
        find = stress.stress(prepared, solution, plan, progress)
    remarks, texts = list(stress_report.remarks(find)), stress_report.texts(find)
    faults = faults_of(find.shrunk and find.shrunk.failure.result)
    return Stressed(find, remarks, texts, can_save, faults)


def faults_of(*results: CaseResult | None) -> list[Fault]:
    return [result.fault for result in results if result and result.fault]


def _explained(
    prepared: PreparedProblem, solution: Solution, budget: float, progress: Progress
) -> Explained:
    found = explain(prepared, solution, budget, progress)
    growth, worst = found.growth, found.worst and found.worst.result
    projection, timed = explanation.projection(found), worst or found.slowest
    faults = faults_of(found.report.failure, worst)
    faults += filter(None, [found.checked and found.checked.fault])
    point = projection and (projection.size, projection.time)
    return Explained(
        before=list(explanation.before_growth(found)),
        growth=growth,
        heading=list(explanation.growth_heading(growth)) if growth else [],
        chart=chart.of(growth.fit, point, timed.time_limit) if growth and timed else None,
        projection=projection,
        after=[*explanation.after_growth(found), [], *worst_case.conclusion(found)],
        faults=faults,
    )
