"""Searches one scope for the input that takes the most time or memory.

A full-size input takes about a second to make and run, and a small one a few hundredths. So the
search compares families at one small share of their size, and runs few of them at full size.

1. The plainest family is run at full size, unless that is slow to make, and at rising shares. That
   gives the usual cost, and the least share at which a slow input would stand clear of the noise.
2. The scope's starts are run at that share, and then variations of whichever families are
   projected to cost the most. Any that is projected to break a limit is *followed up* at once: it
   is run at other shares to learn its growth, and if it still looks so, at full size.
3. The time that is left goes to full-size runs: of the slowest families, and then of the named
   ones, since a deep recursion or a short array shows only there.

The search stops at the first ordinary run that fails.
"""

import itertools
import math
import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from random import Random

from judge.inputs.shape_space import Hints
from judge.judging.events import Progress, Stage
from judge.model import GRACE, MIB
from judge.search.sources import SizedInput
from judge.workflows.solve.explain import projection
from judge.workflows.solve.explain.families import TINY_SHARE, Family
from judge.workflows.solve.explain.stopwatch import Budget
from judge.workflows.solve.explain.trials import Trials

# Shares of the largest size. Below the first, too many programs take another way for a small input.
_SHARES = tuple(2.0**-power for power in range(7, 0, -1))
_STEP, _LAST_STEP = 4, 1 / 4  # A follow-up multiplies the share by the first, up to the second.
_MEMORY_NOISE, _LEAST_MEMORY_NOISE = 0.15, 4 * MIB
_CHEAP = 0.012  # seconds; to make and run an input that is this quick costs about nothing
_QUICK_TO_MAKE = 0.08  # of the budget
_SUSPECT = 0.8  # of a limit; a family that is projected to cost more is followed up
_CLIMBING = 0.7  # of the budget
_MOST_TRIED = 400
_MOST_REPEATS = 60  # variations in a row that were tried before; the scope then has no more
_FIRST_STARTS = 50  # After these, starts and variations take turns.
_PARENTS, _FINALISTS = 6, 4
_KEPT_EXCESS = 0.75  # A choice is dropped if a family keeps this much of its excess without it.
_MOST_AT_ONCE = 4


@dataclass
class _Candidate:
    """A family with its costs, by share of the largest size."""

    family: Family
    seconds: dict[float, float] = field(default_factory=dict)
    memory: dict[float, float] = field(default_factory=dict)
    cut_off: tuple[float, SizedInput] | None = None  # the latest input that was stopped for time
    # Whether a larger run would tell nothing: it has had the largest, its input cannot be used or
    # is another family's, or a simpler family has shown at full size that it is harmless.
    is_done: bool = False
    is_simplest: bool = False  # whether its idle choices have been looked for

    @property
    def share(self) -> float:
        return max(self.seconds)


class Climb:
    def __init__(
        self, trials: Trials, hints: Callable[[], Hints], budget: Budget, progress: Progress
    ) -> None:
        self._trials, self._hints, self._budget, self._progress = trials, hints, budget, progress
        self._watch, self._scope, self._limits = trials.watch, trials.scope, trials.limits
        self._executor = self._watch.prepared.executor
        self._at_once = min(self._executor.jobs, _MOST_AT_ONCE)
        self._share = 1.0  # at which every family is first run
        self._usual = _Candidate(self._scope.base, {1: 0}, {1: 0}, is_done=True)
        self._candidates: list[_Candidate] = []
        self._seen = {self._scope.base}
        self._cost_of_largest = 0.0  # the budget that one full-size input takes

    def run(self) -> None:
        self._progress(Stage("timing it on the plainest input"))
        if self._is_quick_to_make():
            self._run_the_plainest()
        if self._trials.has_failure:
            return
        self._progress(Stage("searching for a slower input"))
        starts = self._prepare()
        self._choose_share()
        if not self._trials.has_failure and self._usual.family not in self._trials.settled:
            self._project_the_plainest()
        self._climb(starts)
        if not self._trials.has_failure:
            self._progress(Stage("running the largest inputs"))
            self._run_the_largest()
            self._trials.judge_slowest_screened()

    def unsettled(self) -> list[Family]:
        """Returns the families that are projected to break a limit, and were not followed up."""
        return [one.family for one in self._suspects()]

    # Step 1

    def _is_quick_to_make(self) -> bool:
        """Whether a full-size input takes only a small part of the budget to make."""
        before = time.thread_time()
        is_valid = self._trials.given(self._usual.family, _SHARES[0])
        self._cost_of_largest = (time.thread_time() - before) / _SHARES[0]
        return not is_valid or self._cost_of_largest < _QUICK_TO_MAKE * self._budget.seconds

    def _project_the_plainest(self) -> None:
        """Guesses the usual cost at full size from two shares. It is run only if that is high."""
        usual, share = self._usual, self._share
        if share <= _LAST_STEP / _STEP and share in usual.seconds:
            self._measure_usual(share * _STEP)
        seconds, memory = (projection.by_power(costs) for costs in (usual.seconds, usual.memory))
        usual.seconds[1], usual.memory[1] = seconds, memory
        if share == 1 or seconds > _SUSPECT * self._limits.time / 2:
            self._run_the_plainest()

    def _run_the_plainest(self) -> None:
        """If a validator refuses that family, the first named one that it accepts serves."""
        for family in dict.fromkeys((self._scope.base, *self._scope.named)):
            before = self._budget.spent
            result = self._trials.judge_largest(family)
            self._cost_of_largest = self._budget.spent - before
            self._seen.add(family)
            if result:
                self._usual.family = family
                self._usual.seconds[1], self._usual.memory[1] = result.cpu_time, result.memory
            if result or self._budget.left < 0:
                return

    def _prepare(self) -> list[Family]:
        """Builds the work counter while the solution's hints are worked out. Returns the starts."""
        starts: list[Family] = []
        tasks: list[Callable[[], None]] = [self._watch.start_counting]
        tasks.append(lambda: starts.extend(self._scope.starts(self._hints)))
        list(self._executor.map(lambda task: task(), tasks))
        return starts

    def _choose_share(self) -> None:
        """Takes the least share at which a run can tell, or a larger one if that is as cheap.

        A run can tell if a quadratic cost that just reaches the limit is above its noise. If the
        plainest input would break the limit even by linear growth, it is run at full size at once.
        """
        trials, usual = self._trials, self._usual
        if not (costs := self._measure_usual(TINY_SHARE)):
            self._watch.stop_counting()  # It may be the counted build that failed.
            costs = self._measure_usual(TINY_SHARE)
        self._watch.startup = costs[0] if costs else 0
        for share in _SHARES:
            if not trials.has_failure and (costs := self._measure_usual(share)):
                net = usual.seconds[share] - usual.seconds.get(TINY_SHARE, 0)
                if net / share > self._limits.time and usual.family not in trials.settled:
                    self._run_the_plainest()
                can_tell = self._limits.time * share**2 > self._watch.noise(usual.seconds[share])
                is_cheap = 2 * (sum(costs) - self._watch.startup) < max(
                    _CHEAP, self._watch.startup / 2
                )
                is_late = self._budget.spent > _CLIMBING * self._budget.seconds / 2
                if (can_tell and not is_cheap) or is_late:
                    self._share = share
                    return

    def _measure_usual(self, share: float) -> tuple[float, float] | None:
        """Runs the plainest family. Returns the CPU time of the run, and of making its input."""
        usual, trials, before = self._usual, self._trials, time.thread_time()
        if not (given := trials.given(usual.family, share)):
            return None
        making = time.thread_time() - before
        trials.is_new(given)
        if not (work := trials.measure(usual.family, share, given, GRACE * self._limits.time)):
            return None
        usual.seconds[share], usual.memory[share] = work.seconds, work.result.memory
        return work.result.cpu_time, making

    # Step 2

    def _climb(self, starts: list[Family]) -> None:
        trials, budget, proposals = self._trials, self._budget, self._proposals(starts)
        while not trials.has_failure and len(trials.tried) < _MOST_TRIED:
            if budget.spent > _CLIMBING * budget.seconds:
                return
            if not (batch := list(itertools.islice(proposals, 2 * self._at_once))):
                return
            self._candidates += self._first_runs(batch)
            while budget.left > 0 and not trials.has_failure and (suspects := self._suspects()):
                self._follow_up(suspects[0])

    def _proposals(self, starts: list[Family]) -> Iterator[Family]:
        """Yields families that were not tried yet, until it finds no more."""
        waiting, rng, repeats = iter(starts), Random(0), 0
        for turn in itertools.count():
            family = next(waiting, None) if turn < _FIRST_STARTS or turn % 2 else None
            if not family:
                parents = [one.family for one in self._ranked()[:_PARENTS]]
                family = self._scope.varied(parents, rng)
            repeats = repeats + 1 if not family or family in self._seen else 0
            if repeats > _MOST_REPEATS:
                return
            if family and not repeats:
                self._seen.add(family)
                yield family

    def _first_runs(self, families: Iterable[Family]) -> list[_Candidate]:
        """Runs families side by side at the first share, and returns those with a new input."""
        candidates = [_Candidate(family) for family in families]
        self._side_by_side(lambda one: self._measure(one, self._share), candidates)
        measured = [one for one in candidates if one.seconds]
        # Most families cost the usual, so their median follows the machine's changing speed.
        latest = [one.seconds[self._share] for one in (*self._candidates[-40:], *measured)]
        if len(latest) > 8 and self._share < 1:
            self._usual.seconds[self._share] = statistics.median(latest)
        return measured

    def _side_by_side(
        self, work: Callable[[_Candidate], None], candidates: list[_Candidate]
    ) -> None:
        parts = [candidates[start :: self._at_once] for start in range(self._at_once)]
        list(self._executor.map(lambda part: list(map(work, part)), parts))

    def _measure(self, candidate: _Candidate, share: float) -> None:
        """Adds a family's costs at a share. A run that would break the limit is stopped early."""
        trials, family = self._trials, candidate.family
        candidate.is_done = True
        if trials.has_failure:
            return
        if share == 1 and (candidate.seconds or family.weight == 1):
            if result := trials.judge_largest(family):
                candidate.seconds[1], candidate.memory[1] = result.cpu_time, result.memory
            return
        given = trials.given(family, share / family.weight)
        if not given or not trials.is_new(given):
            candidate.is_done = not candidate.seconds
            if candidate.seconds:  # An input of another size may still be of use.
                candidate.seconds[share] = candidate.seconds[candidate.share]
                candidate.memory[share] = max(candidate.memory.values())
            return
        most = 2 * (self._watch.startup + self._usual.seconds[share] + self._limits.time * share**2)
        most += _CHEAP
        if work := trials.measure(
            family, share / family.weight, given, min(most, self._limits.time)
        ):
            candidate.seconds[share], candidate.memory[share] = work.seconds, work.result.memory
            candidate.is_done = False
            if work.result.stopped:
                candidate.cut_off = share, given

    def _danger(self, candidate: _Candidate, is_cautious: bool = False) -> float:
        """Returns the share of a limit that a family is projected to take at full size.

        If it `is_cautious`, an excess of time that may be noise does not count.
        """
        usual, share = self._usual, candidate.share
        if share < 1 and candidate.cut_off and candidate.cut_off[0] == share:
            return math.inf
        noise = self._watch.noise(usual.seconds[share]) if is_cautious else 0
        seconds = projection.at_full_size(candidate.seconds, usual.seconds, noise)
        noise = _MEMORY_NOISE * usual.memory[share] + _LEAST_MEMORY_NOISE
        memory = projection.at_full_size(candidate.memory, usual.memory, noise)
        is_hungry = memory > 1.5 * usual.memory[1]
        return max(seconds / self._limits.time, memory / self._limits.memory if is_hungry else 0)

    def _ranked(self) -> list[_Candidate]:
        return sorted([self._usual, *self._candidates], key=self._danger, reverse=True)

    def _suspects(self) -> list[_Candidate]:
        waiting = (one for one in self._ranked() if not one.is_done)
        return [one for one in waiting if self._danger(one, is_cautious=True) > _SUSPECT]

    def _follow_up(self, candidate: _Candidate) -> None:
        """Runs a family at its next share. Before the largest, it drops the idle choices."""
        shares = [candidate.share * _STEP]
        if self._shows_when_smaller(candidate):
            shares.insert(0, candidate.share / _STEP)
        for share in shares:
            if share <= _LAST_STEP and (share in self._usual.seconds or self._measure_usual(share)):
                self._measure(candidate, share)
                return
        if (simplest := self._simplest(candidate)) is not candidate:
            self._measure(simplest, 1)
            if (slowest := simplest.seconds.get(1)) and slowest < _SUSPECT * self._limits.time / 2:
                candidate.is_done = not candidate.cut_off and slowest > self._usual.seconds[1]
            return
        self._measure(candidate, 1)
        if candidate.cut_off and not self._trials.has_failure:
            share, given = candidate.cut_off  # Some programs are slowest on a smaller input.
            self._trials.judge(candidate.family, share / candidate.family.weight, given)

    def _shows_when_smaller(self, candidate: _Candidate) -> bool:
        """Whether a smaller run, which is far cheaper than a larger, can give a family's growth."""
        if len(candidate.seconds) > 1 or candidate.cut_off:
            return False
        usual = self._usual.seconds[candidate.share]
        excess = candidate.seconds[candidate.share] - usual
        return excess / _STEP > 2 * self._watch.noise(usual / _STEP)

    def _simplest(self, candidate: _Candidate) -> _Candidate:
        """Returns a family without the choices that make no difference, so that it can be told.

        A candidate is simplified only once. If that loses the failure, it is then run as it is.
        """
        first, best = self._share, candidate
        if candidate.is_simplest or first == 1:
            return candidate
        candidate.is_simplest = True

        def keeps_excess(other: _Candidate) -> bool:
            costs = (
                (other.seconds, candidate.seconds, self._usual.seconds, self._watch.noise(0)),
                (other.memory, candidate.memory, self._usual.memory, _LEAST_MEMORY_NOISE),
            )
            return all(
                now[first] - usual[first] >= _KEPT_EXCESS * (was[first] - usual[first])
                for now, was, usual, noise in costs
                if was[first] - usual[first] > noise
            )

        while self._budget.left > self._cost_of_largest:
            simpler = list(self._scope.simpler(best.family))
            self._candidates += self._first_runs(set(simpler) - self._seen)
            self._seen.update(simpler)
            known = {one.family: one for one in self._candidates if not one.is_done}
            if not (
                kept := [known[one] for one in simpler if one in known and keeps_excess(known[one])]
            ):
                break
            best = max(kept, key=lambda one: one.seconds[first])
            best.is_simplest = True
        return best

    # Step 3

    def _run_the_largest(self) -> None:
        trials, budget = self._trials, self._budget
        leaders = (one for one in self._ranked()[:_FINALISTS] if not one.is_done)
        rank = {one.family: place for place, one in enumerate(self._ranked())}
        named = sorted(self._scope.named, key=lambda family: rank.get(family, len(rank)))
        for candidate in leaders:
            while (
                not candidate.is_done
                and not trials.has_failure
                and budget.left > budget.seconds * 0.15
            ):
                self._follow_up(candidate)
        waiting = [_Candidate(family) for family in named if family not in trials.settled]

        def judge(candidate: _Candidate) -> None:
            if not trials.has_failure and budget.left > self._cost_of_largest:
                trials.judge_largest(candidate.family)

        if not trials.largest and not trials.has_failure:  # An answer needs one, late or not.
            trials.judge_largest(self._ranked()[0].family)
        if not trials.largest and not trials.has_failure:
            self._run_the_plainest()

        self._side_by_side(judge, waiting)
