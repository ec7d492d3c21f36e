"""Looks for an input on which a solution fails, and cuts it down."""

import contextlib
import copy
import itertools
import threading
import time
from typing import NamedTuple

from judge.authoring.tools import ProblemTools, Refused, TooSlow
from judge.cases.descriptions import located
from judge.errors import JudgingError, UsageError, warn
from judge.inputs import shapes
from judge.judging.events import Progress, Stage, Step, silent
from judge.judging.executable import Executable
from judge.judging.prepared import PreparedProblem
from judge.judging.variants import Variant
from judge.model import CaseResult, Program, Recipe, Verdict, case_names
from judge.sandbox.blob import Blob
from judge.search.shrink import undescribed
from judge.search.shrink.shrinker import shrink as shrink_described

_TINY = 10  # a generator may have no input of a size below this
_VALIDATED_RUNS = 50  # later inputs are validated only if they fail
_SHOWN_BYTES = 200
_SAMPLES = 40
_SAMPLE_BYTES = 300_000  # of them all
_SEEDS_FOR_A_SIZE = 4


class TooLargeToMake(Refused):
    """An input of this size would pass the bounds on generation, even with small values."""


class Plan(NamedTuple):
    runs: int = 1000
    seed: int = 1
    max_size: int = 1000
    shrink_seconds: float = 30
    group: str = ""  # whose rules an input is judged under
    variant: Variant = Variant.NORMAL


class Failure(NamedTuple):
    given: Blob
    answer: Blob
    output: Blob
    result: CaseResult


class Find(NamedTuple):
    runs: int
    largest: int  # the largest size that was tried
    failure: Failure | None = None
    seed: int | None = None
    size: int | None = None
    original_bytes: int = 0
    validated: bool = False
    hindrance: str = ""  # what kept the shrinking from its end
    generated: Blob | None = None  # if unvalidated: the smallest failing input of the generator


def size_of(run: int, most: int) -> int:
    """Sizes rise slowly and then fast, up to `most`; then they begin again."""

    def curve(step: int) -> int:
        return max(1 + step // 5, round(1.02**step))

    period = next(step for step in itertools.count() if curve(step) >= most) + 5
    return min(curve(run % period), most)


class Stress:
    def __init__(self, prepared: PreparedProblem, program: Program, plan: Plan) -> None:
        problem = prepared.problem
        self._setter = ProblemTools(prepared)
        self._description = self._setter.description(plan.group)
        if not (problem.authoring.generator or self._description):
            from judge.search.draft import no_inputs  # which is slow to import

            raise no_inputs(problem)
        if not (problem.authoring.reference or problem.interactor):
            text = "no reference solution is known; name one with --reference, or in the spec"
            raise UsageError(text, problem.path)
        self._prepared, self._problem, self._plan = prepared, problem, plan
        self._generator = problem.authoring.generator
        self._built = prepared.build(prepared.gather(program), plan.variant)
        prepared.build_referees()
        self._case = self._setter.case(case_names.join(plan.group, "stress"))
        self._lock = threading.Lock()
        self._next = 0
        self._most, self._largest = plan.max_size, 0
        self._wide = True  # whether the description's inputs may hold large values
        self._refused = 0  # of those inputs, by a validator or for their size
        self._has_narrowed = False  # whether one got small values, to fit the bounds
        self._end = plan.runs  # the first run that is not needed
        self._endings: dict[int, tuple[int, Failure | Exception]] = {}
        self._passed_over: Exception | None = None

    def of(self, built: Executable) -> "Stress":
        """The same inputs and reference, for another solution."""
        other = copy.copy(self)
        other._built = built
        return other

    def run(self, progress: Progress = silent) -> Find:
        progress(Stage("looking for a failing input", self._plan.runs))
        list(
            self._prepared.executor.map(
                lambda _: self._work(progress), range(self._prepared.executor.jobs)
            )
        )
        if not self._endings:
            if self._passed_over and not self._largest:
                raise self._passed_over
            if self._passed_over:
                warn(f"note: some runs were passed over; {self._passed_over}")
            return Find(self._plan.runs - self._refused, self._largest)
        run = min(self._endings)
        size, failure = self._endings[run]
        if isinstance(failure, Exception):
            raise failure
        progress(Stage("shrinking it"))
        seed = self._plan.seed + run
        validated = bool(self._description or self._problem.authoring.validators)
        smallest, generated, hindrance = self.shrunk(
            failure, seed, size, self._plan.shrink_seconds, progress
        )
        return Find(
            runs=run + 1,
            largest=size,
            failure=smallest,
            seed=seed,
            size=size,
            original_bytes=failure.given.size,
            validated=validated,
            hindrance=hindrance,
            generated=None if validated else generated,
        )

    def _work(self, progress: Progress) -> None:
        while True:
            with self._lock:
                run, self._next = self._next, self._next + 1
            if run >= self._end:
                return
            size = size_of(run, self._most)
            try:
                ending: Failure | Exception | None = self._round(self._plan.seed + run, size)
            except Exception as error:  # it matters only if no earlier run fails
                ending = error
            if ending:
                with self._lock:
                    self._endings[run] = size, ending
                    self._end = min(self._end, run)
            progress(Step(f"size {size}"))

    def _round(self, seed: int, size: int) -> Failure | None:
        try:
            given = self.generate(seed, size)
            if not self._generator:
                return self._described_round(given, size)
            if seed < self._plan.seed + _VALIDATED_RUNS:
                self._setter.validate(given, self._case)
            if failure := self._failure(given):
                self._setter.validate(given, self._case)
            self._largest = max(self._largest, size)
            return failure
        except TooLargeToMake as error:
            passed_over = UsageError(f"with seed {seed} and size {size}, {error}")
            if size == 1:
                raise passed_over from None
            with self._lock:
                self._passed_over, self._refused = passed_over, self._refused + 1
                self._most = min(self._most, size // 2)
            return None
        except Refused as error:
            self._passed_over = UsageError(f"with seed {seed} and size {size}, {error}")
            if isinstance(error, TooSlow) and self._wide and not self._generator and size < _TINY:
                self._wide = False  # as a brute force is on large values, however few
                warn("note: the reference is too slow for large values, so they are kept small")
            elif isinstance(error, TooSlow) and size > 1:  # as it is from some size on
                self._most = min(self._most, size // 2)
            elif size >= _TINY:
                raise self._passed_over from None
            return None

    def _described_round(self, given: Blob, size: int) -> Failure | None:
        """A validator may refuse these inputs: it has the rules that a description cannot say."""
        try:
            self._setter.validate(given, self._case)
        except Refused as error:
            with self._lock:
                self._passed_over, self._refused = error, self._refused + 1
            return None
        try:
            failure = self._failure(given)
        except Refused as error:
            start = given.read(0, _SHOWN_BYTES).decode(errors="replace")
            raise type(error)(f"{error}\nIts input starts:\n{start.rstrip()}") from None
        self._largest = max(self._largest, size)
        return failure

    def generate(self, seed: int, size: int) -> Blob:
        if not self._generator:
            with located(self._problem):
                return Blob.of(self._sample(seed, size, self._wide))
        return self._setter.generate(Recipe("stress", self._generator, (str(seed), str(size))))

    def _sample(self, seed: int, size: int, wide: bool) -> bytes:
        """An input of the description. One that large values make too large gets small ones."""
        assert self._description
        try:
            return shapes.sample(self._description, seed, size, wide)
        except shapes.TooLarge as error:
            if not wide:
                raise TooLargeToMake(error.text) from None
            data = self._sample(seed, size, wide=False)
            with self._lock:
                if not self._has_narrowed:
                    warn(f"note: some inputs got small values; with large ones, {error.text}")
                self._has_narrowed = True
            return data

    def _failure(self, given: Blob) -> Failure | None:
        answer = self._setter.answer(given, self._case)
        result, output, _ = self._prepared.run(self._built, self._case, given, answer)
        if result.verdict is Verdict.JE:
            raise JudgingError(result.message)
        return None if result.verdict is Verdict.AC else Failure(given, answer, output, result)

    def shrunk(
        self, best: Failure, seed: int, size: int, seconds: float, progress: Progress = silent
    ) -> tuple[Failure, Blob, str]:
        """The smallest failure, the generated input that it was cut from, and any hindrance."""
        deadline = time.monotonic() + seconds

        def still_fails(data: bytes) -> bool:
            nonlocal best
            given = Blob.of(data)
            progress(Step(f"{best.given.size:,} bytes"))
            with contextlib.suppress(Refused, JudgingError):
                self._setter.validate(given, self._case)
                if (found := self._failure(given)) and found.result.verdict is best.result.verdict:
                    best = found
                    return True
            return False

        if self._description:
            generated = best.given
            _, finished = shrink_described(
                self._description, generated.content(), still_fails, deadline, wide=self._wide
            )
            return best, generated, "" if finished else undescribed.OUT_OF_TIME

        def sample(index: int) -> bytes:
            sizes = (1, 2, 3, 4, 6, 9, 14, *sorted((size // 4, size // 2)), size)
            if time.monotonic() < deadline:
                with contextlib.suppress(Refused):
                    chosen = max(sizes[index // _SEEDS_FOR_A_SIZE], 1)
                    return self.generate(seed + index, chosen).content()
            return b""

        made = set(filter(None, self._prepared.executor.map(sample, range(_SAMPLES))))
        samples = sorted(made, key=lambda data: (len(data), data))
        for data in samples:
            if len(data) >= best.given.size or time.monotonic() > deadline or still_fails(data):
                break
        totals = itertools.accumulate(map(len, samples))
        samples = samples[: sum(total <= _SAMPLE_BYTES for total in totals)]
        generated, validated = best.given, bool(self._problem.authoring.validators)
        _, hindrance = undescribed.shrink(
            generated.content(), samples, still_fails, validated, deadline
        )
        return best, generated, hindrance
