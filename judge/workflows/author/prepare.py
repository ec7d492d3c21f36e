"""Supplies what a package leaves out: generated tests, their answers, and the time limit."""

import math
import os
import threading
from pathlib import Path

from judge.errors import UsageError
from judge.files import cache
from judge.judging import casefiles
from judge.judging.engine import Engine
from judge.judging.events import SILENT, Progress
from judge.judging.submission import check_cases
from judge.model import Case, Expectation, Problem, Report, Verdict
from judge.sandbox.blob import Blob
from judge.workflows.author.expectations import in_scope
from judge.workflows.author.setter import Setter
from judge.workflows.author.verify import Skipped, Verified, verify_one


def prepare(engine: Engine, problem: Problem, progress: Progress = SILENT) -> Problem:
    """The problem, ready to be judged. A time limit is derived once, and then remembered."""
    problem = with_tests(engine, problem, progress)
    if not problem.timing:
        return problem
    check_cases(problem)
    time = cache.remember(_key(problem), lambda: derive(engine, problem, progress)[0].limits.time)
    return problem.with_limits(time)


def with_tests(engine: Engine, problem: Problem, progress: Progress = SILENT) -> Problem:
    if not problem.incomplete:
        return problem
    setter, recipes = (
        Setter(engine, problem),
        {recipe.name: recipe for recipe in problem.authoring.recipes},
    )

    def make(case: Case) -> None:
        if not case.input.exists():
            _keep(setter.generate(recipes[case.name]), case.input)
        if case.answer and not case.answer.exists():
            given = casefiles.read_input(case.input, problem.windows_text)
            _keep(setter.answer(given, case), case.answer)
        progress.advance()

    progress.stage("making the package's missing tests", len(problem.cases))
    list(engine.map(make, problem.cases))
    return problem._replace(incomplete=False)


def derive(
    engine: Engine, problem: Problem, progress: Progress = SILENT
) -> tuple[Problem, dict[Expectation, Verified | Skipped]]:
    """The problem under a limit timed afresh, and the runs that need not be made again."""
    if not (timing := problem.timing):
        return problem, {}
    runs: dict[Expectation, Verified] = {}
    times = []
    for expectation in problem.authoring.expectations:
        rules = [r for r in expectation.rules if r.bounds_time and Verdict.TLE not in r.permitted]
        outcome = verify_one(engine, problem, expectation, progress) if rules else None
        if isinstance(outcome, Verified) and not outcome.disagreements:
            runs[expectation] = outcome
            cases = outcome.report.cases
            times += [c.cpu_time for c in cases if any(in_scope(rule, c.name) for rule in rules)]
    if not times:
        text = "states no time limit, and no accepted solution passes here to derive one from"
        raise UsageError(f"{text}; give one with --time-limit", problem.path)
    steps = max(1, math.ceil(max(times) * timing.multiplier / timing.resolution))
    time = round(steps * timing.resolution, 6)
    cache.remember(_key(problem), lambda: time, refresh=True)
    return problem.with_limits(time), {
        expectation: run._replace(report=_under(run.report, time))
        for expectation, run in runs.items()
        if run.report.cpu_time <= time
    }


def _under(report: Report, time: float) -> Report:
    cases = tuple(case._replace(time_limit=time) for case in report.cases)
    limits = report.limits._replace(time=time)
    return report._replace(limits=limits, cases=cases)


def _key(problem: Problem) -> str:
    files = [case.input for case in problem.cases] + [
        e.program.path for e in problem.authoring.expectations
    ]
    stamps = [(file, os.path.getmtime(file)) for file in files if file.exists()]
    return cache.digest(os.uname(), problem.timing, problem.checkers, stamps)


def _keep(data: Blob, path: Path) -> None:
    draft = path.with_name(f"draft-{os.getpid()}-{threading.get_ident()}")
    data.save(draft)
    draft.replace(path)
