"""Runs a solution on random inputs of rising size, until it fails on one."""

import itertools
import threading
from collections.abc import Callable
from typing import NamedTuple

from judge import text
from judge.authoring.tools import Refused, TooSlow
from judge.errors import UsageError, warn
from judge.judging.events import Progress, Stage, Step, silent
from judge.judging.executor import Executor
from judge.sandbox.blob import Blob
from judge.search.oracle import Failure
from judge.search.sources import Inputs, RandomSource, TooLargeToMake

_TINY = 10  # A generator may have no input of a size below this.
_VALIDATED_RUNS = 50  # After these, a generator's input is validated only if the solution fails.
_SHOWN_BYTES = 200


class Rounds(NamedTuple):
    """Which inputs to try. Run number `i`, counted from 0, has the seed `seed + i`."""

    runs: int = 1000
    seed: int = 1
    max_size: int = 1000


class Counterexample(NamedTuple):
    """A failure as it was found, and the seed and size that give its input again."""

    failure: Failure
    seed: int
    size: int


class StressResult(NamedTuple):
    runs: int
    largest_size: int  # that was tried
    counterexample: Counterexample | None = None


def size_of(run: int, max_size: int) -> int:
    """Returns the size for a run. Sizes rise slowly and then fast to `max_size`, and begin again.

    Most bugs show on tiny inputs, which are also the quickest to run and to shrink. So the size
    first grows by one every five runs, and then by 2% a run, once that is faster.
    """

    def curve(step: int) -> int:
        return max(1 + step // 5, round(1.02**step))

    period = next(step for step in itertools.count() if curve(step) >= max_size) + 5
    return min(curve(run % period), max_size)


class Stress:
    """One search for a failing input. It does not shrink what it finds.

    Each job takes the next run in turn. A run *ends the search* if the solution fails on it, or if
    it raises an error. The runs before it are still completed, and the earliest ending is the
    result. So the number of jobs does not change what is found, and an error in a later run, which
    one job would never have reached, is dropped.

    The search adapts where inputs cannot be used. If they are too large to make, or too large for
    the reference, the sizes are halved. What was passed over is noted at the end. Other jobs may
    have begun later runs by then, so after an adaptation the number of jobs can change the find.
    """

    def __init__(
        self,
        inputs: Inputs,
        source: RandomSource,
        failure_on: Callable[[Blob], Failure | None],
        rounds: Rounds,
    ) -> None:
        """`failure_on` judges the solution on an input, and raises what `Oracle.failure` does."""
        self._inputs, self._source = inputs, source
        self._failure_on, self._rounds = failure_on, rounds
        self._lock = threading.Lock()
        self._next_run = 0
        self._first_unneeded_run = rounds.runs
        self._endings: dict[int, Counterexample | Exception] = {}  # by run
        self._max_size = rounds.max_size
        self._largest_size = 0  # of the inputs that the solution was judged on
        self._uncounted_runs = 0  # whose input was filtered out, or too large to make
        self._passed_over: Exception | None = None  # the latest reason for skipping a run

    def run(self, executor: Executor, progress: Progress = silent) -> StressResult:
        progress(Stage("looking for a failing input", self._rounds.runs))
        list(executor.map(lambda _: self._work(progress), range(executor.jobs)))
        if self._endings:
            run = min(self._endings)
            if isinstance(ending := self._endings[run], Exception):
                raise ending
            return StressResult(run + 1, ending.size, ending)
        if self._passed_over:
            if not self._largest_size:
                raise self._passed_over
            warn(f"note: some runs were passed over; {self._passed_over}")
        return StressResult(self._rounds.runs - self._uncounted_runs, self._largest_size)

    def _work(self, progress: Progress) -> None:
        while True:
            with self._lock:
                run, self._next_run = self._next_run, self._next_run + 1
            if run >= self._first_unneeded_run:
                return
            size = size_of(run, self._max_size)
            ending: Counterexample | Exception | None
            try:
                ending = self._try(run, size)
            except Exception as error:
                ending = error
            if ending:
                with self._lock:
                    self._endings[run] = ending
                    self._first_unneeded_run = min(self._first_unneeded_run, run)
            progress(Step(f"size {size}"))

    def _try(self, run: int, size: int) -> Counterexample | None:
        seed = self._rounds.seed + run
        try:
            given = self._source.random(seed, size)
            if self._source.promises_valid_inputs:
                failure = self._judge_trusted(given, run)
            elif self._passes_validators(given):
                failure = self._judge_filtered(given)
            else:
                return None
        except Refused as error:
            self._pass_over(error, seed, size)
            return None
        with self._lock:
            self._largest_size = max(self._largest_size, size)
        return Counterexample(failure, seed, size) if failure else None

    def _judge_trusted(self, given: Blob, run: int) -> Failure | None:
        """Validates the first inputs, to catch a broken generator, and any input that fails."""
        if run < _VALIDATED_RUNS:
            self._inputs.validate(given)
        if failure := self._failure_on(given):
            self._inputs.validate(given)
        return failure

    def _passes_validators(self, given: Blob) -> bool:
        try:
            self._inputs.validate(given)
        except Refused as error:
            with self._lock:
                self._passed_over = error
                self._uncounted_runs += 1
            return False
        return True

    def _judge_filtered(self, given: Blob) -> Failure | None:
        """If the reference fails, shows the input: the user has no generator to make it with."""
        try:
            return self._failure_on(given)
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
            if isinstance(error, TooLargeToMake):
                if size == 1:
                    raise reason from None
                self._uncounted_runs += 1
                self._max_size = min(self._max_size, size // 2)
            elif isinstance(error, TooSlow) and size < _TINY and self._source.keep_values_small():
                warn("note: the reference is too slow for large values, so they are kept small")
            elif isinstance(error, TooSlow) and size > 1:
                self._max_size = min(self._max_size, size // 2)
            elif size >= _TINY:
                raise reason from None
