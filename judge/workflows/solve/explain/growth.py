"""Times a solution on inputs of rising size."""

import contextlib
import math
import time
from typing import NamedTuple

from judge.judging.events import Progress, Stage, Step
from judge.judging.executable import Executable
from judge.judging.prepared import PreparedProblem
from judge.model import Case, Problem, Recipe, Report, Verdict
from judge.workflows.author.setter import Refused, Setter
from judge.workflows.solve.explain.fit import Fit, fit, is_measurable

_SEED = "1"
_LARGEST = 1 << 40
_SMALL = 16  # a generator or a solution may fail below this size, and still work above it


class Growth(NamedTuple):
    fit: Fit
    unit: str  # "SIZE" of the generator, or "bytes" of input
    size: float | None  # of the case in question


def from_cases(problem: Problem, report: Report, case: Case) -> Growth:
    sizes = {one.name: float(one.input.stat().st_size) for one in problem.cases}
    ended = (c for c in report.cases if not c.stopped and c.verdict is not Verdict.RE)
    points = [(sizes[result.name], result.cpu_time) for result in ended]
    startup = min((seconds for _, seconds in points), default=0.0)
    return Growth(fit(points, startup), "bytes", sizes[case.name])


class Ladder:
    def __init__(
        self, prepared: PreparedProblem, built: Executable, case: Case, seconds: float
    ) -> None:
        self._problem, self._built, self._setter = prepared.problem, built, Setter(prepared)
        self._prepared = prepared.using(prepared.problem._replace(time_factors={}))
        self._name = case.name
        self._case = case._replace(limits=case.limits._replace(time=seconds / 4))
        self._enough = seconds / 12  # a run this long ends the climb
        self._deadline = time.monotonic() + seconds
        self._times: dict[int, float] = {}
        self._bytes: dict[int, int] = {}
        self._inputs: set[str] = set()

    def measure(self, progress: Progress) -> Growth:
        progress(Stage("timing it on inputs of rising size"))
        size, started = 1, time.monotonic()
        self._time(0, progress)  # the purest start-up, where the programs can take it
        while size < _LARGEST:
            before = time.monotonic()
            seconds = self._time(size, progress)
            if seconds is None and size >= _SMALL or (seconds or 0) > self._enough:
                break
            measurable = seconds and is_measurable(seconds, min(self._times.values()))
            step = 2 if measurable or size < _SMALL else 4
            # The climb may take half the time. The rest is for the sizes between its steps.
            if (
                time.monotonic() + step * (time.monotonic() - before)
                > (started + self._deadline) / 2
            ):
                break
            size *= step
        startup = min(self._times.values(), default=0.0)
        for power in (0.5, 1, 1.5, 0.25, 2, 2.5):
            between = round(size / 2**power)
            if between and between not in self._times and time.monotonic() < self._deadline:
                self._time(between, progress)
        return Growth(fit([*self._times.items()], startup), "SIZE", self._size_of_case())

    def _time(self, size: int, progress: Progress) -> float | None:
        """None for a size out of reach: a program fails, or the input has stopped growing."""
        assert self._problem.authoring.generator
        progress(Step(f"size {size:,}"))
        with contextlib.suppress(Refused):
            given = self._setter.generate(
                Recipe("", self._problem.authoring.generator, (_SEED, str(size)))
            )
            if size > _SMALL**2 and given.digest() in self._inputs:
                return None
            self._inputs.add(given.digest())
            times: list[float] = []
            while len(times) < 3 and sum(times) < self._enough / 4:
                result = self._prepared.run(self._built, self._case, given).result
                if result.verdict not in (Verdict.AC, Verdict.WA):
                    return None
                times.append(result.cpu_time)
            self._times[size], self._bytes[size] = min(times), given.size
            return self._times[size]
        return None

    def _size_of_case(self) -> float | None:
        """From the case's recipe, or else from its length if lengths follow sizes."""
        for recipe in self._problem.authoring.recipes:
            if recipe.name == self._name and len(recipe.args) == 2 and recipe.args[1].isdecimal():
                return int(recipe.args[1])
        if len(sizes := sorted(filter(None, self._bytes))) < 3 or not self._bytes[sizes[-3]]:
            return None
        low, high = sizes[-3], sizes[-1]
        power = math.log(max(self._bytes[high], 1) / self._bytes[low], high / low)
        share = self._case.input.stat().st_size / max(self._bytes[high], 1)
        return round(high * math.pow(share, 1 / power)) if power > 0.5 else None
