"""Looks for inputs that tell mutants from the original."""

import contextlib
import functools
import itertools
import re
import time
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from judge.authoring.tools import ProblemTools, Refused
from judge.cases import descriptions
from judge.errors import JudgingError, warn
from judge.inputs import shapes
from judge.inputs.chooser import Shape
from judge.inputs.description import Description
from judge.judging.events import Progress, Stage, Step
from judge.judging.executable import Executable
from judge.judging.prepared import PreparedProblem
from judge.model import CaseResult, Program, Verdict, case_names
from judge.sandbox.blob import Blob
from judge.search.stress import Failure, Plan, Stress, TooLargeToMake, size_of
from judge.workflows.author.mutation.mutants import Mutant

_INPUTS, _MAX_SIZE = 500, 200
_LARGE_FROM, _LARGE_EVERY = 40, 10  # the largest inputs are dear, so small ones come first
_SHRINKING = 2.0  # seconds for one input
_SHRUNK_BYTES = 20_000  # a longer input is one that is needed for its size
_EXACT_COVER = 14


class Killer(NamedTuple):
    given: Blob
    answer: Blob


class Search:
    def __init__(
        self,
        prepared: PreparedProblem,
        program: Program,
        group: str,
        numbers: list[int],
        progress: Progress,
    ) -> None:
        """`numbers` are those in the source."""
        problem = prepared.problem
        problem = problem.with_authoring(reference=problem.authoring.reference or program)
        self._prepared = prepared = prepared.using(problem)
        self._setter, self._numbers, self._progress = ProblemTools(prepared), numbers, progress
        self._description = self._setter.description(group)
        self._validated = bool(self._description or problem.authoring.validators)
        self._case = self._setter.case(case_names.join(group, "mutant"))
        self._original = prepared.build(prepared.gather(program))
        can_make = problem.authoring.generator or self._description
        self._stress = Stress(prepared, program, Plan(group=group)) if can_make else None
        self._most = _MAX_SIZE  # the largest size that can be made, as far as is known
        self._searched: dict[Mutant, Executable] = {}
        self._kills: dict[Killer, set[Mutant]] = {}
        self.killers: dict[Mutant, Killer] = {}
        self.tried = 0 if can_make else None

    def run(self, survivors: dict[Mutant, Executable], deadline: float) -> None:
        """For those that are new to it."""
        new = {mutant: built for mutant, built in survivors.items() if mutant not in self._searched}
        self._searched |= new
        for killer in self._kills:
            self._note(killer, new)
        alive = {m: built for m, built in new.items() if not self._is_same_binary(built)}
        self._progress(Stage("looking for inputs that kill the survivors"))
        inputs, tried = self._inputs(), 0
        while self._stress and time.monotonic() < deadline:
            alive = {mutant: built for mutant, built in alive.items() if mutant not in self.killers}
            if not (alive and (batch := list(itertools.islice(inputs, 2 if tried < 20 else 4)))):
                break
            attempt = functools.partial(self._try, alive=alive, deadline=deadline)
            for found in self._prepared.executor.map(attempt, batch):
                tried += 1
                self._progress(Step(f"{len(alive)} left"))
                for mutant, failure, seed in found:
                    if mutant not in self.killers:
                        self._keep(mutant, failure, seed, (deadline - time.monotonic()) / 6)
        self.tried = self.tried if self.tried is None else max(self.tried, tried)

    def fewest(self) -> list[Killer]:
        """Exactly so among a few; among many, the one that kills most comes first."""
        small_first = sorted(self._kills, key=lambda killer: killer.given.size)
        left, chosen = set(self.killers), []
        while (
            left and len(useful := [k for k in small_first if self._kills[k] & left]) > _EXACT_COVER
        ):
            chosen.append(max(useful, key=lambda killer: len(self._kills[killer] & left)))
            left -= self._kills[chosen[-1]]
        useful = [killer for killer in small_first if self._kills[killer] & left]
        subsets = (s for n in range(len(useful) + 1) for s in itertools.combinations(useful, n))
        return chosen + list(
            next(s for s in subsets if left <= set().union(*map(self._kills.__getitem__, s)))
        )

    def _inputs(self) -> Iterator[tuple[int, Blob]]:
        """With their seeds. They are still to be validated."""
        described, seen = self._description, set()
        large = shapes.applicable(described) if described else []
        for seed in range(1, _INPUTS + 1):
            made = []
            with contextlib.suppress(Refused), descriptions.located(self._prepared.problem):
                made += self._random(seed)
                if made and self._validated and self._numbers:
                    made.append(self._with_constant(made[0], Random(seed)))
                if described and seed == 1:
                    made.append(Blob.of(shapes.smallest(described)))
                is_turn = seed >= _LARGE_FROM and seed % _LARGE_EVERY == 0
                if described and large and is_turn:
                    made += _largest(described, large.pop(0))
            for given in made:
                if (digest := given.digest()) not in seen:
                    seen.add(digest)
                    yield seed, given

    def _random(self, seed: int) -> list[Blob]:
        """The input of a seed, unless its size is too large to make. Raises Refused."""
        assert self._stress
        if (size := size_of(seed, _MAX_SIZE)) <= self._most:
            try:
                return [self._stress.generate(seed, size)]
            except TooLargeToMake as error:
                self._most = size - 1
                warn(f"note: no more random inputs of size {size} or above are tried; {error}")
        return []

    def _with_constant(self, given: Blob, rng: Random) -> Blob:
        """One of its numbers moved to one of the source's, or to a multiple of that."""
        data = given.content()
        if not (found := list(re.finditer(rb"\d+", data[:_SHRUNK_BYTES]))):
            return given
        old = rng.choice(found)
        new = rng.choice(self._numbers) * rng.choice((1, 1, 2, 3)) + rng.choice((0, 0, 0, 1, -1))
        return Blob.of(data[: old.start()], b"%d" % new, data[old.end() :])

    def _try(
        self, made: tuple[int, Blob], alive: dict[Mutant, Executable], deadline: float
    ) -> list[tuple[Mutant, Failure, int]]:
        seed, given = made
        found = []
        with contextlib.suppress(Refused, JudgingError):
            self._setter.validate(given, self._case)
            killer = Killer(given, self._setter.answer(given, self._case))
            for mutant, built in alive.items():
                if time.monotonic() < deadline and (result := self._failure(built, killer)):
                    found.append((mutant, Failure(*killer, Blob.of(), result), seed))
            return [] if found and self._failure(self._original, killer) else found
        return []

    def _keep(self, mutant: Mutant, failure: Failure, seed: int, seconds: float) -> None:
        assert self._stress
        killer = Killer(failure.given, failure.answer)
        # Without a way to validate, a shrunk input might be one that the problem rules out.
        if self._validated and failure.given.size <= _SHRUNK_BYTES:
            stress, size = self._stress.of(self._searched[mutant]), size_of(seed, _MAX_SIZE)
            smallest, *_ = stress.shrunk(failure, seed, size, min(seconds, _SHRINKING))
            if not self._failure(self._original, shrunk := Killer(smallest.given, smallest.answer)):
                killer = shrunk
        self._kills[killer], self.killers[mutant] = {mutant}, killer
        self._note(killer, {m: built for m, built in self._searched.items() if m != mutant})

    def _note(self, killer: Killer, survivors: dict[Mutant, Executable]) -> None:
        results = self._prepared.executor.map(
            lambda b: self._failure(b, killer), survivors.values()
        )
        for mutant, result in zip(survivors, results, strict=True):
            if result:
                self._kills[killer].add(mutant)
                self.killers.setdefault(mutant, killer)

    def _failure(self, built: Executable, killer: Killer) -> CaseResult | None:
        result = self._prepared.run(built, self._case, *killer).result
        is_doubtful = result.verdict is Verdict.JE or result.is_near_miss
        return None if result.verdict is Verdict.AC or is_doubtful else result

    def _is_same_binary(self, built: Executable) -> bool:
        ours, theirs = (Blob.left_by_run(one.folder / "main") for one in (built, self._original))
        return bool(ours and theirs and ours.digest() == theirs.digest())


def _largest(described: Description, shape: Shape) -> list[Blob]:
    """The largest input of a shape, if there is one. Says so if it cannot be made in full."""
    try:
        made = shapes.largest(described, shape)
    except shapes.TooLarge as error:
        warn(f"note: the shape {shape.name} was not tried; {error.text}")
        return []
    if made and made.cut:
        warn(f"note: the largest input of the shape {shape.name} was cut short: {made.cut}")
    return [Blob.of(made.data)] if made else []
