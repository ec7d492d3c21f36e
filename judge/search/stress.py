"""Runs a solution on one input after another, until it fails on one.

If a description allows few inputs, all of them are tried. Otherwise the inputs are random ones of
rising size. Most bugs show on the first few of those. The bugs that are left need luck, so from
then on every second input is a variation, which has constants or structure put into it.
"""

import contextlib
import functools
import itertools
import threading
from random import Random
from typing import NamedTuple

from judge import text
from judge.authoring.tools import Refused, TooSlow
from judge.errors import UsageError, warn
from judge.judging.events import Progress, Stage, Step, silent
from judge.judging.executable import Executable
from judge.judging.executor import Executor
from judge.sandbox.blob import Blob
from judge.search.first_find import first_find
from judge.search.oracle import Failure, Oracle
from judge.search.sources import Inputs, RandomSource, TooLargeToMake
from judge.search.variations import Variation, Variations

_TINY = 10  # A generator may have no input of a size below this.
_VALIDATED_RUNS = 50  # After these, a generator's input is validated only if the solution fails.
_PLAIN_RUNS = 30  # before the first variation
_SIZES_TO_VARY = (2, 2, 3, 4, 6, 10, 30)  # A change is most likely to matter in a small input.
_FIRST_RUNS = 1000  # These come before the enumeration of more inputs than this.
_MOST_COUNTED, _MOST_ENUMERATED = 20_000, 200_000  # inputs; counting them takes time too
_COLD_EVERY = 25  # runs; a result may hang on memory addresses, which all forks share
_SHOWN_BYTES = 200


class Rounds(NamedTuple):
    """Which inputs to try. Run number `i`, counted from 0, has the seed `seed + i`."""

    runs: int = 1000
    seed: int = 1
    max_size: int = 1000


class Counterexample(NamedTuple):
    """A failure as it was found, with the seed and size of its run.

    Those two give its input again, unless it is a variation or was enumerated.
    """

    failure: Failure
    seed: int
    size: int
    variation: Variation | None = None
    enumerated: bool = False


class StressResult(NamedTuple):
    runs: int
    largest_size: int  # that was tried
    counterexample: Counterexample | None = None
    variations: int = 0  # how many of the runs had one, if none failed
    all_inputs: int = 0  # how many valid inputs there are, if the solution passed them all
    runs_for_all: int = 0  # how many runs would have tried every input, if that is known


class _EnumerationFailed(Exception):
    """The reference has no answer to one of the enumerated inputs."""


def size_of(run: int, max_size: int) -> int:
    """Returns the size for a run. Sizes rise slowly and then fast to `max_size`, and begin again.

    Most bugs show on tiny inputs, which are also the quickest to run and to shrink. So the size
    first grows by one every five runs, and then by 2% a run, once that is faster.
    """
    return min(_curve(run % _period(max_size)), max_size)


def _curve(step: int) -> int:
    return max(1 + step // 5, round(1.02**step))


@functools.cache
def _period(max_size: int) -> int:
    return next(step for step in itertools.count() if _curve(step) >= max_size) + 5


class Stress:
    """One search for a failing input. It does not shrink what it finds.

    The search adapts where inputs cannot be used. If they are too large to make, or too large for
    the reference, the sizes are halved. What was passed over is noted at the end. Other jobs may
    have begun later runs by then, so after an adaptation the number of jobs can change the find.
    """

    def __init__(
        self,
        built: Executable,
        oracle: Oracle,
        inputs: Inputs,
        source: RandomSource,
        variations: Variations,
        rounds: Rounds,
    ) -> None:
        self._built, self._oracle, self._rounds = built, oracle, rounds
        self._inputs, self._source, self._variations = inputs, source, variations
        self._lock = threading.Lock()
        self._max_size = rounds.max_size
        self._largest_size = 0  # of the inputs that the solution was judged on
        self._uncounted_runs = 0  # that were passed over, so that no answer was checked
        self._varied_runs = 0
        self._passed_over: Exception | None = None  # the latest reason for skipping a run
        # A generator's author may know of rules that the description does not have.
        self._can_enumerate = source is inputs.described

    def run(self, executor: Executor, progress: Progress = silent) -> StressResult:
        """A long enumeration waits for the first random runs, which find most bugs far sooner."""
        runs = self._rounds.runs
        first = min(runs, _FIRST_RUNS)
        if result := self._enumerate(self._every_input(first), 0, executor, progress):
            return result
        progress(Stage("looking for a failing input", runs))
        if result := self._search(range(first), executor, progress):
            return result
        every = self._every_input(min(max(runs - first, _MOST_COUNTED), _MOST_ENUMERATED))
        if first + len(every) <= runs and (
            result := self._enumerate(every, first, executor, progress)
        ):
            return result
        if result := self._search(range(first, runs), executor, progress):
            return result
        if self._passed_over:
            if not self._largest_size:
                raise self._passed_over
            warn(f"note: some runs were passed over; {self._passed_over}")
        needed = len(every) + _FIRST_RUNS * (len(every) > _FIRST_RUNS)
        return StressResult(
            runs - self._uncounted_runs,
            self._largest_size,
            variations=self._varied_runs,
            runs_for_all=needed if self._can_enumerate and needed > runs else 0,
        )

    def _every_input(self, most: int) -> list[bytes]:
        """Returns all inputs, or none if there are over `most` or some have proved unusable."""
        described, max_size = self._inputs.described, self._rounds.max_size
        if not (
            described and self._can_enumerate and described.wide and self._max_size == max_size
        ):
            return []
        return described.every_input(most, max_size)

    def _enumerate(
        self, every: list[bytes], first: int, executor: Executor, progress: Progress
    ) -> StressResult | None:
        """Tries these inputs as the runs from `first` on, shuffled, since bugs come in clusters.

        Returns None if none of them is valid, or if the reference fails on one. The random search
        then takes over, since it can adapt to that or report it.
        """
        if not every:
            return None
        Random(self._rounds.seed).shuffle(every)
        passed = []

        def attempt(run: int) -> Counterexample | None:
            progress(Step(""))
            given = Blob.of(every[run - first])
            if not self._is_valid(given):
                return None
            try:
                failure = self._failure_or_crash_on(given, run)
            except Refused:
                raise _EnumerationFailed from None
            if failure:
                size = max(len(given.content().split()), 1)
                return Counterexample(failure, self._rounds.seed + run, size, enumerated=True)
            passed.append(run)
            return None

        progress(Stage("trying every input", len(every)))
        with contextlib.suppress(_EnumerationFailed):
            if found := first_find(executor, range(first, first + len(every)), attempt):
                return StressResult(found[0] + 1, found[1].size, found[1])
            if passed:
                runs = first - self._uncounted_runs + len(passed)
                return StressResult(runs, self._largest_size, all_inputs=len(passed))
        self._can_enumerate = False
        return None

    def _search(self, runs: range, executor: Executor, progress: Progress) -> StressResult | None:
        def attempt(run: int) -> Counterexample | None:
            size = size_of(run, self._max_size)
            found = self._try(run, size)
            progress(Step(f"size {size}"))
            return found

        found = first_find(executor, runs, attempt)
        return StressResult(found[0] + 1, found[1].size, found[1]) if found else None

    def _try(self, run: int, size: int) -> Counterexample | None:
        seed = self._rounds.seed + run
        try:
            if run >= _PLAIN_RUNS and run % 2 and (variation := self._variation(seed, size)):
                return self._try_variation(run, *variation)
            given = self._source.random(seed, size)
            if self._source.promises_valid_inputs:
                failure = self._judge_trusted(given, run)
            elif self._passes_validators(given):
                failure = self._judge_filtered(given, run)
            else:
                return None
        except Refused as error:
            self._pass_over(error, seed, size)
            return None
        with self._lock:
            self._largest_size = max(self._largest_size, size)
        return Counterexample(failure, seed, size) if failure else None

    def _variation(self, seed: int, size: int) -> tuple[Variation, int] | None:
        """Returns a valid variation, and the size of the random input that it may come from."""
        if self._variations.is_on:
            size = min(size, Random(seed).choice(_SIZES_TO_VARY))
            with contextlib.suppress(Refused):
                for variation in self._variations.of(self._source.random(seed, size), seed):
                    if self._is_valid(variation.given):
                        return variation, size
        return None

    def _try_variation(self, run: int, variation: Variation, size: int) -> Counterexample | None:
        """A reference that fails is excused, since the input may break a rule that is unwritten."""
        try:
            failure = self._failure_on(variation.given, run)
        except Refused as error:
            with self._lock:
                self._passed_over = UsageError(f"on the changed input of run {run + 1:,}, {error}")
                self._uncounted_runs += 1
                if isinstance(error, TooSlow):
                    self._variations.hold_back()
            return None
        with self._lock:
            self._varied_runs += 1
        return failure and Counterexample(failure, self._rounds.seed + run, size, variation)

    def _failure_on(self, given: Blob, run: int) -> Failure | None:
        return self._oracle.failure(self._built, given, warm=run % _COLD_EVERY > 0)

    def _failure_or_crash_on(self, given: Blob, run: int) -> Failure | None:
        """Where the reference is too slow, a crash or a broken limit is a failure all the same."""
        try:
            return self._failure_on(given, run)
        except TooSlow as error:
            if crash := self._oracle.without_reference(error.reason).failure(self._built, given):
                return crash
            raise

    def _judge_trusted(self, given: Blob, run: int) -> Failure | None:
        """Validates the first inputs, to catch a broken generator, and any input that fails."""
        if run < _VALIDATED_RUNS:
            self._inputs.validate(given)
        if failure := self._failure_or_crash_on(given, run):
            self._inputs.validate(given)
        return failure

    def _is_valid(self, given: Blob) -> bool:
        """For an input that meets the description, and whose refusal is not worth a note."""
        try:
            self._inputs.run_validators(given)
        except Refused:
            return False
        return True

    def _passes_validators(self, given: Blob) -> bool:
        try:
            self._inputs.run_validators(given)
        except Refused as error:
            with self._lock:
                self._passed_over = error
                self._uncounted_runs += 1
            return False
        return True

    def _judge_filtered(self, given: Blob, run: int) -> Failure | None:
        """If the reference fails, shows the input: the user has no generator to make it with."""
        try:
            return self._failure_or_crash_on(given, run)
        except Refused as error:
            start = text.decode(given.read(0, _SHOWN_BYTES))
            raise type(error)(f"{error}\nIts input starts:\n{start.rstrip()}") from None

    def _pass_over(self, error: Refused, seed: int, size: int) -> None:
        """Adapts the search to an input that could not be used, or raises if that cannot help.

        A brute force that is too slow on a tiny input must be slow in the values. On a larger input
        it is slow in the size. Any other failure is excused only at a tiny size.
        """
        reason = UsageError(f"with seed {seed} and size {size}, {error}")
        with self._lock:
            self._passed_over = reason
            self._uncounted_runs += 1
            if isinstance(error, TooLargeToMake):
                if size == 1:
                    raise reason from None
                self._max_size = min(self._max_size, size // 2)
            elif isinstance(error, TooSlow) and size < _TINY and self._source.keep_values_small():
                warn("note: the reference is too slow for large values, so they are kept small")
            elif isinstance(error, TooSlow) and size > 1:
                self._max_size = min(self._max_size, size // 2)
            elif size >= _TINY:
                raise reason from None
