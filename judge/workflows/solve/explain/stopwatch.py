"""Times runs of one solution, and counts them against a budget."""

import threading
import time
from typing import NamedTuple

from judge.errors import CompileError
from judge.judging.executable import Executable
from judge.judging.prepared import PreparedProblem
from judge.judging.variants import Variant
from judge.languages import quirks
from judge.languages.sampling import WorkCounter
from judge.model import GRACE, Case, CaseResult, Solution
from judge.sandbox.blob import Blob

_MOST_OVERRUN = 2  # On a busy machine, a budget lasts at most this many times its seconds.


class Work(NamedTuple):
    """A run whose purpose was to compare one input with another."""

    result: CaseResult
    seconds: float  # about what an ordinary run takes


class Stopwatch:
    """Runs one solution on inputs that have no answer, and adds up the CPU time that it takes."""

    def __init__(self, prepared: PreparedProblem, solution: Solution) -> None:
        self.prepared, self.solution = prepared, solution
        self._built = prepared.build(solution)
        self._unscaled = prepared.using(prepared.problem._replace(time_factors={}))
        self._counter = quirks.of(self._built.language).work_counter()
        self._counting: Executable | None = None
        self.startup = 0.0  # the CPU time of a run on a tiny input, once a search has made one
        self._charged, self._lock = 0.0, threading.Lock()

    def start_counting(self) -> None:
        """Builds the solution with its language's work counter, if there is one that builds."""
        try:
            if self._counter and not self._counting:
                self._counting = self.prepared.build(self.solution, Variant.COUNT)
        except CompileError:
            self._counter = None

    def stop_counting(self) -> None:
        self._counter = self._counting = None

    def judged(self, case: Case, given: Blob, cap: float = 0) -> CaseResult:
        """Judges a run under the case's limits, but lets it go on for up to `cap` seconds."""
        return self._charge(self.prepared.run(self._built, case, given, cap=cap).result)

    def checked(self, case: Case, given: Blob, most: float) -> CaseResult:
        """Runs the debug build for up to `most` seconds. Raises what `build` does."""
        built = self.prepared.build(self.solution, Variant.DEBUG)
        limited = _within(case, min(most / built.language.debug_time, GRACE * case.limits.time))
        return self._charge(self._unscaled.run(built, limited, given).result)

    def timed(self, case: Case, given: Blob, most: float) -> CaseResult:
        """Times a run for up to `most` seconds. A TLE here only means that it needs more."""
        return self._charge(self._unscaled.run(self._built, _within(case, most), given).result)

    def work(self, case: Case, given: Blob, most: float) -> Work:
        """As `timed`, but by the work counter if `start_counting` has built one."""
        if not (self._counter and self._counting):
            return Work(result := self.timed(case, given, most), result.cpu_time)
        limited = _within(case, most * self._counter.slowdown)
        result, _, trace = self._unscaled.run(self._counting, limited, given)
        records = trace.content() if trace else b""
        seconds = self._counter.seconds(records, result.cpu_time, self.startup)
        return Work(self._charge(result), seconds)

    def noise(self, seconds: float) -> float:
        """Returns how much of a figure from `work` may be chance."""
        counter = self._counter if self._counter and self._counting else WorkCounter
        return counter.noise * seconds + counter.least_noise

    def prepare_for_growth(self) -> str:
        """Makes `work` grow as the time does. Returns what a report must say of its figures."""
        if self._counter and not self._counter.shows_growth:
            self.stop_counting()
        self.start_counting()
        return self._counter.remark if self._counter else ""

    def cpu_time(self) -> float:
        """Returns the CPU time of the runs so far, and of making their inputs in this process."""
        return self._charged + time.process_time()

    def _charge(self, result: CaseResult) -> CaseResult:
        with self._lock:
            self._charged += result.cpu_time
        return result


def _within(case: Case, seconds: float) -> Case:
    return case.with_time_limit(seconds / GRACE)


class Budget:
    """Counts the clock, or CPU time if that is less: a busy machine does the same work, later."""

    def __init__(self, watch: Stopwatch, seconds: float) -> None:
        self.seconds, self._watch = seconds, watch
        self._cpu_time, self._wall = watch.cpu_time(), time.monotonic()

    @property
    def spent(self) -> float:
        waited = time.monotonic() - self._wall
        return max(min(self._watch.cpu_time() - self._cpu_time, waited), waited / _MOST_OVERRUN)

    @property
    def left(self) -> float:
        return self.seconds - self.spent
