"""Supplies what a package leaves out: generated tests, their answers, and the time limit."""

import contextlib
import math
import os
import threading
from pathlib import Path

from judge.authoring.expectations import in_scope
from judge.authoring.solutions import Verified, verify_one
from judge.authoring.tools import ProblemTools
from judge.errors import UsageError
from judge.files import cache
from judge.judging import casefiles
from judge.judging.events import Progress, Stage, Step, silent
from judge.judging.manifest import Manifest
from judge.judging.prepared import PreparedProblem
from judge.judging.submission import check_cases
from judge.model import Case, Expectation, Report, Verdict
from judge.sandbox.blob import Blob


def with_tests(prepared: PreparedProblem, progress: Progress = silent) -> PreparedProblem:
    """Generates the inputs and answers that a package lists and does not hold.

    They go into the cache, where the loader has already placed these cases, so the package itself
    is never written to.
    """
    problem = prepared.problem
    if not problem.incomplete:
        return prepared
    tools = ProblemTools(prepared)
    recipes = {recipe.name: recipe for recipe in problem.authoring.recipes}
    folders: set[Path] = set()

    def make(case: Case) -> None:
        if not case.input.exists():
            folders.add(_keep(tools.generate(recipes[case.name]), case.input))
        if case.answer and not case.answer.exists():
            given = casefiles.read_input(case.input, problem.windows_text)
            folders.add(_keep(tools.answer(given, case), case.answer))
        progress(Step())

    progress(Stage("making the package's missing tests", len(problem.cases)))
    try:
        list(prepared.executor.map(make, problem.cases))
    finally:
        for folder in list(folders):
            cache.seal(folder)
    return prepared.using(problem._replace(incomplete=False))


def with_time_limit(prepared: PreparedProblem, progress: Progress = silent) -> PreparedProblem:
    """Derives the time limit if the package states none, and remembers it until the package
    changes.
    """
    if not prepared.problem.timing:
        return prepared
    check_cases(prepared.problem)
    time = cache.remember(_key(prepared), lambda: derive(prepared, progress)[0].problem.limits.time)
    return prepared.using(prepared.problem.with_limits(time))


def derive(
    prepared: PreparedProblem, progress: Progress = silent
) -> tuple[PreparedProblem, dict[Expectation, Verified]]:
    """Times the jury's solutions afresh, and returns the problem under the limit that follows.

    The limit is the slowest case of the solutions that must pass, times the package's multiplier,
    rounded up to its resolution. Also returns the results that stay valid under that limit, so that
    `verify` need not judge those solutions again.
    """
    problem = prepared.problem
    if not (timing := problem.timing):
        return prepared, {}
    key, times = _key(prepared), []
    runs: dict[Expectation, Verified] = {}
    for expectation in problem.authoring.expectations:
        rules = [r for r in expectation.rules if r.bounds_time and Verdict.TLE not in r.permitted]
        outcome = verify_one(prepared, expectation, progress) if rules else None
        if isinstance(outcome, Verified) and not outcome.disagreements:
            runs[expectation] = outcome
            cases = outcome.report.cases
            times += [c.cpu_time for c in cases if any(in_scope(rule, c.name) for rule in rules)]
    if not times:
        text = "states no time limit, and no accepted solution passes here to derive one from"
        raise UsageError(f"{text}; give one with --time-limit", problem.path)
    steps = max(1, math.ceil(max(times) * timing.multiplier / timing.resolution))
    time = round(steps * timing.resolution, 6)
    cache.remember(key, lambda: time, refresh=True)
    return prepared.using(problem.with_limits(time)), {
        expectation: run._replace(report=_under(run.report, time))
        for expectation, run in runs.items()
        if run.report.cpu_time <= time
    }


def _under(report: Report, time: float) -> Report:
    """The same report, with `time` as the limit of each case."""
    cases = tuple(case._replace(time_limit=time) for case in report.cases)
    limits = report.limits._replace(time=time)
    return report._replace(limits=limits, cases=cases)


def _key(prepared: PreparedProblem) -> str:
    """A digest of what a derived limit depends on: the machine, the package and its solutions."""
    expectations = prepared.problem.authoring.expectations
    manifest = Manifest(prepared.problem, prepared.settings, (e.program for e in expectations))
    bounds = [
        (e.name, e.program.language, e.program.entry, e.program.constants, e.skip)
        + tuple((rule.scope, sorted(rule.permitted), rule.bounds_time) for rule in e.rules)
        for e in expectations
    ]
    return cache.digest(os.uname(), prepared.problem.timing, manifest.digest, bounds)


def _keep(data: Blob, path: Path) -> Path:
    """Saves a file whole, unless another process has just saved it. Returns its folder."""
    draft = path.with_name(f"draft-{os.getpid()}-{threading.get_ident()}")
    data.save(draft)
    with contextlib.suppress(FileExistsError):  # another judge was faster
        os.link(draft, path)
    draft.unlink()
    return path.parent
