"""Makes and runs the inputs of one scope, and keeps the record of what was tried."""

import threading
from typing import NamedTuple

from judge.authoring.tools import Refused
from judge.errors import JudgingError
from judge.inputs.traits import Attack
from judge.judging.events import Progress, Step
from judge.model import Case, CaseResult, Limits, Verdict
from judge.search.sources import SizedInput
from judge.workflows.solve.explain.families import Family, Scope
from judge.workflows.solve.explain.stopwatch import Stopwatch, Work

_PAST_THE_LIMIT = 1.6  # A slow run is stopped at this many times its limit.
_KEPT_BYTES = 64 << 20  # of inputs that are kept because they may be asked for again


class Trial(NamedTuple):
    """An ordinary run on a valid input, or a debug build's crash. Nothing else gives a verdict."""

    group: str
    case: Case
    family: Family
    share: float  # of the largest size; less than 1 where a smaller input failed
    given: SizedInput
    result: CaseResult
    attack: Attack | None = None  # in the input, if a control has shown that it is the cause
    has_checks: bool = False  # whether it is a crash of the debug build

    @property
    def has_failed(self) -> bool:
        return self.result.verdict is not Verdict.AC

    @property
    def badness(self) -> tuple[bool, float]:
        return self.has_failed, self.result.cpu_time / self.result.time_limit


class Trials:
    """Any thread may use it. An input that two families share is run only for the first."""

    def __init__(
        self, watch: Stopwatch, scope: Scope, needs_answer: bool, progress: Progress
    ) -> None:
        """`needs_answer`: an interactor may reject a right solution, for want of the answer."""
        self.watch, self.scope = watch, scope
        self._needs_answer, self._progress = needs_answer, progress
        self.limits: Limits = watch.prepared.limits(scope.case.limits, watch.solution.language)
        self.worst: Trial | None = None
        self.hungriest: Trial | None = None  # the one that took the most memory
        self.tried: set[str] = set()  # the digests of the inputs that were run
        self.largest: set[str] = set()  # of those that were of full size
        self.screened: set[Family] = set()  # those that were run on a smaller input
        self.settled: set[Family] = set()  # those for which there is no larger input to run
        self.skipped: dict[Family, str] = {}  # why their largest input could not be used
        self.capped: dict[Family, str] = {}  # why it was smaller than the rules allow
        self._slowest_screened: tuple[float, Family, float, SizedInput] | None = None
        self._kept: dict[tuple[Family, float], SizedInput] = {}
        self._lock = threading.Lock()

    @property
    def has_failure(self) -> bool:
        return bool(self.worst and self.worst.has_failed)

    def given(self, family: Family, share: float) -> SizedInput | None:
        """Returns a family's input, or None if the rules forbid it or it cannot be used."""
        if kept := self._kept.get((family, share)):
            return kept
        try:
            given = family.make(share)
        except (Refused, JudgingError) as error:
            given = None
            if share == 1:
                self.skipped[family] = str(error)
        with self._lock:
            has_room = sum(one.data.size for one in self._kept.values()) < _KEPT_BYTES
            if share == 1 and not given:
                self.settled.add(family)
            elif share == 1 and given and has_room and family in self.scope.named:
                self._kept[family, share] = given
        return given

    def is_new(self, given: SizedInput) -> bool:
        """Counts an input as tried, and returns whether it was not before."""
        digest = given.data.digest()
        with self._lock:
            is_new = digest not in self.tried
            self.tried.add(digest)
        if is_new:
            self._progress(Step(given.text))
        return is_new

    def measure(self, family: Family, share: float, given: SizedInput, most: float) -> Work | None:
        """Measures the work on an input, for up to `most` seconds.

        If the run fails other than by time, an ordinary run decides whether that is a failure, and
        nothing is returned.
        """
        work = self.watch.work(self.scope.case, given.data, most)
        self.screened.add(family)
        if work.result.verdict in (Verdict.AC, Verdict.TLE) and not work.result.is_idle:
            with self._lock:
                if not self._slowest_screened or work.seconds > self._slowest_screened[0]:
                    self._slowest_screened = work.seconds, family, share, given
            return work
        self.judge(family, share, given)
        return None

    def judge_slowest_screened(self) -> None:
        """Gives an ordinary run to a smaller input that seemed slower than the worst one.

        A report says that no input took longer than the worst, and some programs are slowest on a
        smaller input.
        """
        if self._slowest_screened and self.worst and not self.has_failure:
            seconds, family, share, given = self._slowest_screened
            if seconds > self.worst.result.cpu_time:
                self.judge(family, share, given)

    def judge_largest(self, family: Family) -> CaseResult | None:
        """Returns None if the input cannot be used, or is one that was judged before."""
        given, result = self.given(family, 1), None
        if given and given.data.digest() not in self.largest:
            result = self.judge(family, 1, given)
        self.settled.add(family)
        return result

    def judge(self, family: Family, share: float, given: SizedInput) -> CaseResult | None:
        self.is_new(given)
        result = self.watch.judged(self.scope.case, given.data, _PAST_THE_LIMIT * self.limits.time)
        if result.verdict is Verdict.JE or (result.verdict is Verdict.WA and self._needs_answer):
            self.skipped[family] = f"it cannot be judged: {result.message}"
            return None
        self.record(Trial(self.scope.group, self.scope.case, family, share, given, result))
        return result

    def record(self, trial: Trial) -> None:
        digest = trial.given.data.digest()
        with self._lock:
            self.tried.add(digest)
            if trial.share == 1:
                self.largest.add(digest)
                if trial.given.capped:
                    self.capped[trial.family] = trial.given.cut
            if not self.worst or trial.badness > self.worst.badness:
                self.worst = trial
            if not self.hungriest or trial.result.memory > self.hungriest.result.memory:
                self.hungriest = trial
