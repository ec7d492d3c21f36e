"""Times runs of one solution, and counts them against a budget."""

import time

from judge.judging.executable import Executable
from judge.judging.prepared import PreparedProblem
from judge.model import GRACE, Case, CaseResult
from judge.sandbox.blob import Blob

_MOST_OVERRUN = 2  # On a busy machine, a budget lasts at most this many times its seconds.


class Stopwatch:
    """Runs one build on inputs that have no answer, and adds up the CPU time that it takes."""

    def __init__(self, prepared: PreparedProblem, built: Executable) -> None:
        self._prepared, self._built = prepared, built
        self._unscaled = prepared.using(prepared.problem._replace(time_factors={}))
        self._charged = 0.0

    def judged(self, case: Case, given: Blob, cap: float) -> CaseResult:
        """Judges a run under the case's limits, but lets it go on for up to `cap` seconds."""
        return self._counted(self._prepared.run(self._built, case, given, cap=cap).result)

    def timed(self, case: Case, given: Blob, most: float) -> CaseResult:
        """Times a run for up to `most` seconds. A TLE here only means that it needs more."""
        case = case._replace(limits=case.limits._replace(time=most / GRACE))
        return self._counted(self._unscaled.run(self._built, case, given).result)

    def work(self) -> float:
        """Returns the CPU time of the runs so far, and of making their inputs in this process."""
        return self._charged + time.process_time()

    def _counted(self, result: CaseResult) -> CaseResult:
        self._charged += result.cpu_time
        return result


class Budget:
    """Counts CPU time and not the clock, so that a busy machine gives the same answer later."""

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
