"""Looks for killers: inputs on which a surviving mutant fails and the original does not."""

import contextlib
import functools
import itertools
import time
from collections.abc import Iterator
from typing import NamedTuple

from judge.authoring.tools import Refused
from judge.errors import JudgingError, warn
from judge.inputs.traits import Shape
from judge.judging.events import Progress, Stage, Step
from judge.judging.executable import Executable
from judge.judging.prepared import PreparedProblem
from judge.model import CaseResult, Program, Verdict
from judge.sandbox.blob import Blob
from judge.search.constants import constants_of
from judge.search.described import DescriptionSource
from judge.search.oracle import Failure, Oracle
from judge.search.shrink.failures import shrink_failure
from judge.search.sources import Inputs, RandomSource, TooLargeToMake
from judge.search.stress import size_of
from judge.search.variations import Variations
from judge.workflows.author.mutation.builds import MutantBuilds
from judge.workflows.author.mutation.mutants import Mutant

_SEEDS, _MAX_SIZE = 500, 200
_LARGE_FROM, _LARGE_EVERY = 40, 10  # The largest inputs are slow, so small ones come first.
_SHRINK_SECONDS = 2.0  # for one input
_LARGEST_TO_SHRINK = 20_000  # A killer of more bytes than this kills by its size.
_EXACT_COVER = 14  # Up to this many killers, every subset of them can be tried.


class Killer(NamedTuple):
    given: Blob
    answer: Blob


class KillerSearch:
    """Tries each new input on every mutant that is still alive, so one answer serves them all.

    A killer that is found is shrunk, and is then tried on all the other mutants too. That records
    which killer kills which mutants, and `fewest` chooses from that the cases to save.
    """

    def __init__(
        self,
        prepared: PreparedProblem,
        program: Program,
        builds: MutantBuilds,
        group: str,
        progress: Progress,
    ) -> None:
        """`program` gives the answers that no reference does, or that take a brute force long."""
        problem = prepared.problem
        self._prepared, self._builds, self._progress = prepared, builds, progress
        self._inputs = Inputs(prepared, group, "mutant")
        self._oracle = Oracle(prepared, self._inputs.case, stand_in=program)
        original = prepared.gather(program)
        self._original = prepared.build(original)
        constants = constants_of(prepared, original)
        self._variations = Variations(problem, self._inputs, constants, _MAX_SIZE)
        self._max_size = _MAX_SIZE  # the largest size that can be made, as far as is known
        self._survivors: list[Mutant] = []  # all that have been searched for
        self._kills: dict[Killer, set[Mutant]] = {}
        self.killers: dict[Mutant, Killer] = {}  # the first that was found for each
        self.tried = 0 if self._inputs.random_source else None  # None: no inputs can be made

    def run(self, survivors: list[Mutant], deadline: float) -> None:
        """Searches for those survivors that no earlier call has searched for."""
        new = [mutant for mutant in survivors if mutant not in self._survivors]
        self._survivors += new
        for killer in self._kills:
            self._record_kills(killer, new)
        alive = [mutant for mutant in new if not self._is_same_binary(mutant)]
        self._progress(Stage("looking for inputs that kill the survivors"))
        if not (source := self._inputs.random_source):
            return
        candidates, tried = self._candidates(source), 0
        while time.monotonic() < deadline:
            alive = [mutant for mutant in alive if mutant not in self.killers]
            batch_size = 2 if tried < 20 else 4  # The first inputs kill most, so they go in pairs.
            if not (alive and (batch := list(itertools.islice(candidates, batch_size)))):
                break
            attempt = functools.partial(self._try, alive=alive, deadline=deadline)
            for found in self._prepared.executor.map(attempt, batch):
                tried += 1
                self._progress(Step(f"{len(alive)} left"))
                for mutant, failure, seed in found:
                    if mutant not in self.killers:
                        self._keep(mutant, failure, seed, (deadline - time.monotonic()) / 6)
        self.tried = max(self.tried or 0, tried)
        if not tried and time.monotonic() >= deadline:
            for mutant in set(alive) - self.killers.keys():
                self._survivors.remove(mutant)

    def has_searched_for(self, mutant: Mutant) -> bool:
        """False if time ran out before any input was tried on it. A later `run` takes it again."""
        return mutant in self._survivors

    def fewest(self) -> list[Killer]:
        """Returns few killers that together kill every mutant that any of them kills.

        This is set cover. While many killers are of use, the one that kills most is taken. Once
        few are left, their subsets are tried from the smallest up. Shorter inputs win a tie.
        """
        shortest_first = sorted(self._kills, key=lambda killer: killer.given.size)
        left, chosen = set(self.killers), []
        while True:
            useful = [killer for killer in shortest_first if self._kills[killer] & left]
            if len(useful) <= _EXACT_COVER:
                break
            chosen.append(max(useful, key=lambda killer: len(self._kills[killer] & left)))
            left -= self._kills[chosen[-1]]
        subsets = (s for n in range(len(useful) + 1) for s in itertools.combinations(useful, n))
        covers = (s for s in subsets if left <= set().union(*(self._kills[one] for one in s)))
        return [*chosen, *next(covers)]

    def _candidates(self, source: RandomSource) -> Iterator[tuple[int, Blob]]:
        """Yields different inputs, each with its seed. They are still to be validated.

        Each seed gives a random input, and a variation. The smallest input comes at the start,
        and the largest of each shape now and then.
        """
        described, seen = self._inputs.described, set()
        shapes = described.shapes() if described else []
        for seed in range(1, _SEEDS + 1):
            made = []
            with contextlib.suppress(Refused):
                made += self._random(source, seed)
                if made and (variation := next(self._variations.of(made[0], seed), None)):
                    made.append(variation.given)
                if described and seed == 1:
                    made.append(described.smallest())
                if described and shapes and seed >= _LARGE_FROM and seed % _LARGE_EVERY == 0:
                    made += _largest(described, shapes.pop(0))
            for given in made:
                if (digest := given.digest()) not in seen:
                    seen.add(digest)
                    yield seed, given

    def _random(self, source: RandomSource, seed: int) -> list[Blob]:
        """Returns the input of a seed, unless its size is too large to make. Raises Refused."""
        if (size := size_of(seed, _MAX_SIZE)) <= self._max_size:
            try:
                return [source.random(seed, size)]
            except TooLargeToMake as error:
                self._max_size = size - 1
                warn(f"note: no more random inputs of size {size} or above are tried; {error}")
        return []

    def _try(
        self, candidate: tuple[int, Blob], alive: list[Mutant], deadline: float
    ) -> list[tuple[Mutant, Failure, int]]:
        """Returns the mutants that an input kills. If the original fails too, it kills none."""
        seed, given = candidate
        found = []
        with contextlib.suppress(Refused, JudgingError):
            self._inputs.validate(given)
            killer = Killer(given, self._oracle.answer(given))
            for mutant in alive:
                if time.monotonic() < deadline and (result := self._kill(mutant, killer, seed)):
                    found.append((mutant, Failure(*killer, Blob.of(), result), seed))
            return [] if found and self._clear_failure(self._original, killer) else found
        return []

    def _keep(self, mutant: Mutant, failure: Failure, seed: int, seconds: float) -> None:
        """Shrinks a new killer, and finds out which other mutants it kills."""
        killer = Killer(failure.given, failure.answer)
        # Without a way to validate, a shrunk input might be one that the problem rules out.
        choice = self._builds.choice(mutant)
        built = choice.executable() if choice else self._builds.own(mutant)
        if built and self._inputs.can_validate and failure.given.size <= _LARGEST_TO_SHRINK:
            smallest = shrink_failure(
                failure,
                built,
                self._inputs,
                self._oracle,
                seconds=min(seconds, _SHRINK_SECONDS),
                seed=seed,
                size=size_of(seed, _MAX_SIZE),
            ).failure
            shrunk = Killer(smallest.given, smallest.answer)
            if self._kill(mutant, shrunk) and not self._clear_failure(self._original, shrunk):
                killer = shrunk
        self._kills[killer], self.killers[mutant] = {mutant}, killer
        others = [other for other in self._survivors if other != mutant]
        self._record_kills(killer, others)

    def _record_kills(self, killer: Killer, survivors: list[Mutant]) -> None:
        def try_on(mutant: Mutant) -> CaseResult | None:
            own = Blob.filled(killer.given.chunks())  # Runs at once cannot share a file's position.
            return self._kill(mutant, Killer(own, killer.answer))

        results = self._prepared.executor.map(try_on, survivors)
        for mutant, result in zip(survivors, results, strict=True):
            if result:
                self._kills[killer].add(mutant)
                self.killers.setdefault(mutant, killer)

    def _kill(self, mutant: Mutant, killer: Killer, turn: int = 0) -> CaseResult | None:
        """As `_clear_failure`, for a mutant. Over many inputs, the fillings take turns."""
        if choice := self._builds.choice(mutant):
            turns = range(turn, turn + 1)
            result, is_sure = choice.run(self._prepared, self._inputs.case, *killer, turns=turns)
            if is_sure:
                return None if result.verdict is Verdict.AC else result
        built = self._builds.own(mutant)
        return built and self._clear_failure(built, killer)

    def _clear_failure(self, built: Executable, killer: Killer) -> CaseResult | None:
        """Returns the result of a run that fails beyond doubt, so not by a JE or a near miss."""
        result = self._prepared.run(built, self._inputs.case, *killer).result
        is_doubtful = result.verdict is Verdict.JE or result.is_near_miss
        return None if result.verdict is Verdict.AC or is_doubtful else result

    def _is_same_binary(self, mutant: Mutant) -> bool:
        """Whether its own build is known to be the original's, so that nothing can kill it."""
        if self._builds.choice(mutant) or not (built := self._builds.own(mutant)):
            return False
        ours, theirs = (Blob.left_by_run(one.folder / "main") for one in (built, self._original))
        return bool(ours and theirs and ours.digest() == theirs.digest())


def _largest(described: DescriptionSource, shape: Shape) -> list[Blob]:
    """Returns the largest input of a shape, if there is one. Says so if it is not made in full."""
    try:
        made = described.largest(shape)
    except Refused as error:
        warn(f"note: the shape {shape.name} was not tried; {error}")
        return []
    if made.cut:
        warn(f"note: the largest input of the shape {shape.name} was cut short: {made.cut}")
    return [made.data]
