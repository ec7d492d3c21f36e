"""Times a solution on inputs of rising size."""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from judge.judging.events import Progress, Step
from judge.model import Case, Verdict
from judge.search.sources import SizedInput
from judge.workflows.solve.explain.fit import Fit, fit, is_measurable
from judge.workflows.solve.explain.stopwatch import Budget, Stopwatch, Work

_SMALL = 4096  # below this, a size that gives no time need not be the end
_RUNGS, _RUNS = 7, 3  # how many sizes to time at the top, and how often
_CLOSE = 0.04  # a standard error of the exponent that needs no second runs
_ROUGH = 0.08  # one that is worth the spare time
_CLIMB = 0.7  # of the budget; the rest is for the sizes between its steps, and for second runs


class Allowance(NamedTuple):
    seconds: float
    spare: float  # more seconds, for second runs if noise has spoilt the fit


@dataclass
class Rung:
    """An input that has been timed."""

    given: SizedInput
    time: float  # its work, and the least of its runs: noise only ever adds
    cpu_time: float  # of its first run, with the whole of the start-up


def fit_of(rungs: Collection[Rung]) -> Fit:
    found = fit([(rung.given.size, rung.time) for rung in rungs], _least(r.time for r in rungs))
    return found._replace(startup=_least(rung.cpu_time for rung in rungs))


def _least(times: Iterable[float]) -> float:
    return min(times, default=0.0)


class Ladder:
    """Chooses the sizes at which to time a solution, so that its growth can be fitted.

    Only runs that take much longer than the start-up say anything, and only a few of those fit in
    the budget. So the ladder first *climbs*: it multiplies the size, by less and less as the times
    approach the target, so as not to overshoot. It then *fills* the gaps between the upper sizes,
    and *repeats* their runs, keeping the least time of each, until the fit is close.
    """

    def __init__(
        self,
        watch: Stopwatch,
        case: Case,
        make: Callable[[int], SizedInput | None],
        *,
        allowance: Allowance,
        progress: Progress,
    ) -> None:
        """`make` gives an input of about a size, or None. `case` has the limits but for time."""
        self._watch, self._case, self._make, self._progress = watch, case, make, progress
        self._budget, self._spare = Budget(watch, allowance.seconds), allowance.spare
        self._rungs: dict[int, Rung] = {}  # by the size that was asked for
        self._seen: set[str] = set()  # the digests of the inputs

    def measure(self, largest: int = 1 << 40) -> list[Rung]:
        """Returns the rungs from the smallest up. No size is above `largest`."""
        self._add(0)  # If the programs accept size 0, its time is the start-up alone.
        self._climb(largest)
        self._fill()
        self._repeat()
        return [rung for _, rung in sorted(self._rungs.items())]

    @property
    def _startup(self) -> float:
        return _least(rung.time for rung in self._rungs.values())

    def _climb(self, largest: int) -> None:
        """Raises the size until a run takes many times its start-up, or the budget forbids it."""
        size, budget = 1, self._budget
        last: tuple[int, float] | None = None  # the size before, and its time less the start-up
        while True:
            before = budget.spent
            rung = self._add(size)
            if size >= largest or (not rung and self._is_out_of_reach(size)):
                return
            enough = min(max(budget.seconds / 14, 20 * self._startup), budget.seconds / 7)
            step = 2.0 if 4 <= size < 32 else 4.0
            if rung and is_measurable(rung.time, self._startup):
                if (net := rung.time - self._startup) > enough:
                    return
                power = math.log(net / last[1], size / last[0]) if last else 2.5
                step = min(step, max(1.4, (1.3 * enough / net) ** (1 / (max(power, 1) + 0.5))))
                last = size, net
            if budget.spent + step * (budget.spent - before) > _CLIMB * budget.seconds:
                return
            size = min(largest, math.ceil(size * step))

    def _is_out_of_reach(self, size: int) -> bool:
        """Whether to stop at a size that gave no time.

        A small size is no reason to: it may be refused, or give the same input as the last.
        """
        return size >= _SMALL or self._budget.spent > self._budget.seconds / 4

    def _fill(self) -> None:
        """Halves the widest step among the upper sizes, until there are enough of them."""
        tried = set(self._rungs)
        while self._budget.left > 0 and (upper := self._upper()) and len(upper) < _RUNGS:
            below = [size for size in tried if 0 < size < upper[0] and size in self._rungs]
            sizes = sorted(size for size in tried if max(below, default=1) <= size <= upper[-1])
            steps = [(high / low, low) for low, high in zip(sizes, sizes[1:], strict=False)]
            ratio, low = max(steps, default=(1, 1))
            if ratio < 1.15 or (between := round(low * math.sqrt(ratio))) in tried:
                return
            tried.add(between)
            self._add(between)

    def _repeat(self) -> None:
        sizes = [*sorted(self._rungs)[:2], *self._upper()[-_RUNGS:]]
        for _ in range(_RUNS - 1):
            if (error := fit_of(self._rungs.values()).error) < _CLOSE:
                return
            spare = self._spare if error > _ROUGH else 0
            for rung in (self._rungs[size] for size in sizes):
                if self._budget.left + spare > rung.time and (work := self._work(rung.given)):
                    rung.time = min(rung.time, work.seconds)

    def _upper(self) -> list[int]:
        """Returns the sizes that take at least a twentieth of the longest time, less start-up."""
        startup = self._startup
        net = {
            n: r.time - startup for n, r in self._rungs.items() if is_measurable(r.time, startup)
        }
        return sorted(size for size in net if size and 20 * net[size] >= max(net.values()))

    def _add(self, size: int) -> Rung | None:
        """Times one size. Returns None if a program fails, or if its input was timed before."""
        self._progress(Step(f"size {size:,}"))
        if not (given := self._make(size)) or (digest := given.data.digest()) in self._seen:
            return None
        self._seen.add(digest)
        if not (work := self._work(given)):
            return None
        self._rungs[size] = Rung(given, work.seconds, work.result.cpu_time)
        return self._rungs[size]

    def _work(self, given: SizedInput) -> Work | None:
        work = self._watch.work(self._case, given.data, self._budget.seconds / 3)
        has_ended = work.result.verdict in (Verdict.AC, Verdict.WA, Verdict.TLE)
        return work if has_ended and not work.result.stopped else None
