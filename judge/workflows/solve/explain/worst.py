"""Looks for the worst among the largest inputs. It needs no answers, and checks none.

Every shape is first timed on a smaller input. The largest are then run from the slowest shape
down, until one fails: a slow solution costs its full time once.
"""

import math
from typing import NamedTuple

from judge.authoring.tools import Refused
from judge.errors import JudgingError
from judge.judging.events import Progress, Stage, Step
from judge.model import Case, CaseResult, Verdict
from judge.search.sources import SizedInput
from judge.workflows.solve.explain.families import GENERATOR, Family, Scope
from judge.workflows.solve.explain.stopwatch import Budget, Stopwatch

_LEAST_SHARE, _MOST_SHARE = 2**-15, 2**-3  # of the largest size, when shapes are screened
_SCREENING = 0.45  # of a budget
_LONGEST_RUN = 0.3  # of the budget, unless the time limit is longer


class Trial(NamedTuple):
    group: str
    case: Case
    family: Family
    share: float  # of the largest size; less than 1 where a smaller input failed already
    given: SizedInput
    result: CaseResult

    @property
    def badness(self) -> tuple[bool, float]:
        return self.result.verdict is not Verdict.AC, self.result.cpu_time / self.result.time_limit


class Outcome(NamedTuple):
    """Of one scope."""

    group: str
    worst: Trial | None
    tried: list[str]  # the shapes that were run at their largest
    screened: list[str]  # those that were run only on a smaller input
    untried: list[str]
    skipped: dict[str, str]  # by shape, why its input could not be used
    capped: dict[str, str]  # by shape, why its input was smaller than the rules allow

    @property
    def is_partial(self) -> bool:
        """Whether some input that the rules allow was not run at its largest."""
        return bool(not self.worst or self.capped or self.screened or self.untried or self.skipped)


def search(
    watch: Stopwatch, scopes: list[Scope], seconds: float, needs_answer: bool, progress: Progress
) -> list[Outcome]:
    """`needs_answer`: an interactor may reject a right solution, for want of the answer."""
    budget = Budget(watch, seconds)
    outcomes: list[Outcome] = []
    for place, scope in reversed(list(enumerate(scopes))):  # the last is likely the largest
        if outcomes and budget.left <= 0:
            shapes = [family.shape for family in scope.families]
            outcomes.append(Outcome(scope.group, None, [], [], shapes, {}, {}))
            continue
        own = Budget(watch, max(budget.left, 0.1) * (0.6 if place else 1))
        outcomes.append(_WorstCaseSearch(watch, scope, own, needs_answer, progress).run())
    return outcomes[::-1]


class _WorstCaseSearch:
    def __init__(
        self, watch: Stopwatch, scope: Scope, budget: Budget, needs_answer: bool, progress: Progress
    ) -> None:
        self._watch, self._scope, self._budget, self._progress = watch, scope, budget, progress
        self._needs_answer = needs_answer
        self._trials: list[Trial] = []
        self._skipped: dict[str, str] = {}
        self._screened: set[Family] = set()
        self._turn = _SCREENING * budget.seconds / (len(scope.families) + 4)  # for one small run
        self._startup = 0.0

    def run(self) -> Outcome:
        scope, budget = self._scope, self._budget
        suspicion = self._screen()
        waiting = sorted(scope.families, key=lambda family: -suspicion.get(family, -math.inf))
        self._progress(Stage("running the largest inputs", len(waiting)))
        tried: list[str] = []
        seen, cost = set(), 0.0
        while waiting and not any(trial.badness[0] for trial in self._trials):
            if tried and budget.left < cost:
                break
            family, before = waiting.pop(0), budget.spent
            self._progress(Step(family.shape))
            try:
                if (given := family.make(1)) and (digest := given.data.digest()) not in seen:
                    self._judge(family, given)
                    seen.add(digest)
                    tried.append(family.shape)
            except (Refused, JudgingError) as error:
                self._skipped[family.shape] = str(error)
            cost = budget.spent - before
        return Outcome(
            group=scope.group,
            worst=max(self._trials, key=lambda trial: trial.badness, default=None),
            tried=tried,
            screened=[family.shape for family in waiting if family in self._screened],
            untried=[family.shape for family in waiting if family not in self._screened],
            skipped=self._skipped,
            capped={t.family.shape: t.given.cut for t in self._trials if t.given.capped},
        )

    def _judge(self, family: Family, given: SizedInput) -> None:
        """Raises Refused."""
        if family.shape == GENERATOR and given.data.size < 1000:
            tiny = family.make(_LEAST_SHARE)
            if tiny and tiny.size < given.size and tiny.data.digest() == given.data.digest():
                raise Refused("the generator ignores SIZE, its second argument")
        scope = self._scope
        result = self._watch.judged(scope.case, given.data, _LONGEST_RUN * self._budget.seconds)
        if self._is_unjudged(result):
            raise Refused(f"it cannot be judged: {result.message}")
        self._trials.append(Trial(scope.group, scope.case, family, 1, given, result))

    def _is_unjudged(self, result: CaseResult) -> bool:
        return result.verdict is Verdict.JE or (result.verdict is Verdict.WA and self._needs_answer)

    def _screen(self) -> dict[Family, float]:
        """How slow each shape seems."""
        families, suspicion = self._scope.families, {}
        self._progress(Stage("timing each shape on a smaller input", len(families)))
        common = self._common_share()
        for family in families:
            if self._trials or self._budget.spent > _SCREENING * self._budget.seconds:
                break
            self._progress(Step(family.shape))
            share = common
            while result := self._time(family, share):
                suspicion[family] = (result.cpu_time - self._startup) / share**2
                if not result.is_cut_off or result.is_idle or share <= common / 16:
                    break
                share /= 4
        return suspicion

    def _common_share(self) -> float:
        """The least at which a run of the first shape is long enough to compare."""
        family, share = self._scope.families[0], _LEAST_SHARE
        self._startup = self._budget.seconds / 20  # leaves the first run room
        first = self._time(family, share)
        self._startup = first.cpu_time if first else 0.0
        while share < _MOST_SHARE and not self._trials:
            share *= 4
            result = self._time(family, share)
            if result and result.is_cut_off:
                return share / 4
            if result and result.cpu_time > 1.5 * self._startup + self._turn / 4:
                return share / 2
            if self._budget.spent > _SCREENING * self._budget.seconds / 2:
                break
        return share

    def _time(self, family: Family, share: float) -> CaseResult | None:
        scope = self._scope
        try:
            if not (given := family.make(share)):
                return None
            result = self._watch.timed(scope.case, given.data, 2 * (self._startup + self._turn))
        except (Refused, JudgingError):
            return None  # if the largest is refused too, that is reported
        self._screened.add(family)
        if result.verdict not in (Verdict.AC, Verdict.TLE) and not self._is_unjudged(result):
            result = self._watch.judged(scope.case, given.data, 0)
            if result.verdict is not Verdict.AC:
                self._trials.append(Trial(scope.group, scope.case, family, share, given, result))
        return result
