"""Times runs of one solution, and counts them against a budget."""

import time
from typing import NamedTuple

from judge.judging.executable import Executable
from judge.judging.prepared import PreparedProblem
from judge.model import GRACE, Case, CaseResult
from judge.sandbox.blob import Blob

_MOST_OVERRUN = 2  # on a busy machine


class Input(NamedTuple):
    data: Blob
    size: int
    unit: str  # what the size counts: a name of the description, or "SIZE" of the generator
    text: str  # such as "a path of 200,000 nodes"
    capped: bool = False  # the rules allow a larger one, too large to make
    cut: str = ""  # the bound on generation that capped it


class Stopwatch:
    def __init__(self, prepared: PreparedProblem, built: Executable) -> None:
        self._prepared, self._built = prepared, built
        self._unscaled = prepared.using(prepared.problem._replace(time_factors={}))
        self._charged = 0.0

    def judged(self, case: Case, given: Blob, cap: float) -> CaseResult:
        """Under the case's own limits. The run goes on past them, up to `cap`."""
        return self._counted(self._prepared.run(self._built, case, given, cap=cap).result)

    def timed(self, case: Case, given: Blob, most: float) -> CaseResult:
        """A TLE here only says that it needs more than `most`."""
        case = case._replace(limits=case.limits._replace(time=most / GRACE))
        return self._counted(self._unscaled.run(self._built, case, given).result)

    def work(self) -> float:
        """The CPU time of the runs, and of making their inputs in this process."""
        return self._charged + time.process_time()

    def _counted(self, result: CaseResult) -> CaseResult:
        self._charged += result.cpu_time
        return result


class Budget:
    """Seconds of work, so that a busy machine gives the same answer, only later."""

    def __init__(self, watch: Stopwatch, seconds: float) -> None:
        self.seconds, self._watch = seconds, watch
        self._work, self._wall = watch.work(), time.monotonic()

    @property
    def spent(self) -> float:
        waited = (time.monotonic() - self._wall) / _MOST_OVERRUN
        return max(self._watch.work() - self._work, waited)

    @property
    def left(self) -> float:
        return self.seconds - self.spent
