"""Measures how a solution's time grows with the size of its input."""

import contextlib
import math
import re
from typing import NamedTuple

from judge.authoring.tools import Refused
from judge.judging.events import Progress, Stage
from judge.model import Case, Problem, Report, Verdict
from judge.search.sources import GeneratorSource, SizedInput
from judge.workflows.solve.explain.fit import Fit, fit
from judge.workflows.solve.explain.ladder import Allowance, Ladder, Rung, fit_of
from judge.workflows.solve.explain.stopwatch import Stopwatch
from judge.workflows.solve.explain.trials import Trial

_STAGE = Stage("timing it on inputs of rising size")
_ROUNDING = 0.01  # keeps a share from falling just short of its size
_SIZE = re.compile(r"[0-9]{1,100}")  # A longer number would overflow a projection.


class Growth(NamedTuple):
    fit: Fit
    unit: str  # "SIZE" of the generator, a name of the description, or "bytes" of input
    size: float | None  # of the case in question
    largest: float | None = None  # of the worst case, if the growth is that of its shape
    remark: str = ""  # how the points were timed, if not as in an ordinary run


def from_cases(problem: Problem, report: Report, case: Case) -> Growth:
    """Fits the times that the cases took to their lengths in bytes. It needs no further runs."""
    sizes = {one.name: float(one.input.stat().st_size) for one in problem.cases}
    ended = (c for c in report.cases if not c.stopped and c.verdict is not Verdict.RE)
    points = [(sizes[result.name], result.cpu_time) for result in ended]
    startup = min((seconds for _, seconds in points), default=0.0)
    return Growth(fit(points, startup), "bytes", sizes[case.name])


def from_generator(
    generator: GeneratorSource,
    watch: Stopwatch,
    case: Case,
    problem: Problem,
    allowance: Allowance,
    progress: Progress,
) -> Growth:
    """Times the generator's inputs of rising size. `case` is the slowest of the problem's own."""

    def make(size: int) -> SizedInput | None:
        with contextlib.suppress(Refused):
            return generator.sized(1, size)
        return None

    progress(_STAGE)
    remark = watch.prepare_for_growth()
    rungs = Ladder(watch, case, make, allowance=allowance, progress=progress).measure()
    found = _anchored(watch, case, rungs) if remark else fit_of(rungs)
    return Growth(found, "SIZE", _size_of(case, problem, rungs), remark=remark)


def from_worst(
    watch: Stopwatch,
    worst: Trial,
    case: Case | None,
    problem: Problem,
    allowance: Allowance,
    progress: Progress,
) -> Growth:
    """Times smaller inputs of the worst one's shape. `case` is the slowest of the problem's own."""
    top = max(worst.given.size, 1)

    def make(size: int) -> SizedInput | None:
        with contextlib.suppress(Refused):
            return (
                worst.given
                if size == top
                else worst.family.make(worst.share * (max(size, 1) + _ROUNDING) / top)
            )
        return None

    progress(_STAGE)
    remark = watch.prepare_for_growth()
    rungs = Ladder(watch, worst.case, make, allowance=allowance, progress=progress).measure(top)
    size = _size_of(case, problem, rungs) if case and worst.given.unit == "SIZE" else None
    found = _anchored(watch, worst.case, rungs) if remark else fit_of(rungs)
    if (projected := found.time_at(top)) and 2 * projected < worst.result.cpu_time:
        why = "the largest input takes far longer than the smaller ones suggest"
        found = Fit(found.points, found.startup, why_not=why)
    return Growth(found, worst.given.unit, size, worst.given.size, remark)


def _anchored(watch: Stopwatch, case: Case, rungs: list[Rung]) -> Fit:
    """Fits times that are not those of ordinary runs, and scales the fit through one that is."""
    found = fit_of(rungs)
    if found.exponent is None:
        return found
    top = rungs[-1]
    ordinary = watch.timed(case, top.given.data, 3 * top.cpu_time).cpu_time
    fixed = found.startup + found.warm_up
    if min(ordinary, top.time) <= fixed:
        return found
    return found._replace(scale=found.scale * (ordinary - fixed) / (top.time - fixed))


def _size_of(case: Case, problem: Problem, rungs: list[Rung]) -> float | None:
    """Returns the generator's SIZE that corresponds to a case, if that can be told.

    The case's recipe may give it. Otherwise it is extrapolated from the case's length, provided
    that the generator's inputs get longer as a power of SIZE.
    """
    for recipe in problem.authoring.recipes:
        if recipe.name == case.name and len(recipe.args) == 2 and _SIZE.fullmatch(recipe.args[1]):
            return int(recipe.args[1])
    inputs = [rung.given for rung in rungs if rung.given.size and rung.given.data.size]
    if not (lower := [one for one in inputs if 2 * one.size <= inputs[-1].size]):
        return None
    low, high = lower[-1], inputs[-1]
    power = math.log(high.data.size / low.data.size, high.size / low.size)
    share = case.input.stat().st_size / high.data.size
    return round(high.size * math.pow(share, 1 / power)) if power > 0.5 else None
