"""Where inputs come from: a problem's description, its generator, and its cases.

`stress`, `explain`, `mutate` and `case generate --edges` all get their inputs from an `Inputs`.
A source only makes inputs, and runs no validator on them. Validators cost a run each, so the
caller decides when an input is worth `Inputs.validate`.
"""

import contextlib
import functools
import time
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, NamedTuple

from judge.authoring.tools import ProblemTools, Refused
from judge.judging import casefiles
from judge.judging.prepared import PreparedProblem
from judge.model import Case, Problem, Program, Recipe, case_names
from judge.sandbox.blob import Blob

if TYPE_CHECKING:
    from judge.search.described import DescriptionSource

_SMALL_SIZES = (1, 2, 3, 4, 6, 9, 14)  # of a generator's examples
_EXAMPLES_OF_ONE_SIZE = 4
_MOST_EXAMPLE_CASES = 8
_LARGEST_EXAMPLE_CASE = 20_000  # bytes


class TooLargeToMake(Refused):
    """The input that was asked for is beyond the bounds on generation."""


class SizedInput(NamedTuple):
    """An input, with what a report needs to say of it."""

    data: Blob
    size: int
    unit: str  # what the size counts: a variable of the description, or "SIZE" for a generator
    text: str  # such as "a path of 200,000 nodes"
    cut: str = ""  # the bound on generation that kept it smaller than the rules allow, if any

    @property
    def capped(self) -> bool:
        return bool(self.cut)


class RandomSource(ABC):
    """Makes as many inputs as a search asks for. Any thread may ask."""

    # Whether an input that a validator refuses is a bug in the source. If it is not, the validator
    # is a filter, which every input must pass.
    promises_valid_inputs: bool

    @abstractmethod
    def random(self, seed: int, size: int) -> Blob:
        """Returns an input with sizes up to about `size`; a seed gives the same one again.

        Raises Refused if there is none, and TooLargeToMake if larger sizes are hopeless too.
        """

    def keep_values_small(self) -> bool:
        """Asks for small values from now on, and returns whether that changes anything."""
        return False


class GeneratorSource(RandomSource):
    """Runs the problem's generator as `generator SEED SIZE`."""

    promises_valid_inputs = True

    def __init__(self, prepared: PreparedProblem, generator: Program) -> None:
        self._executor, self._tools = prepared.executor, ProblemTools(prepared)
        self._generator = generator

    def random(self, seed: int, size: int) -> Blob:
        return self._tools.generate(Recipe("", self._generator, (str(seed), str(size))))

    def sized(self, seed: int, size: int) -> SizedInput:
        """As `random`, for an input that is to be timed."""
        text = f"the generator's input for seed {seed} and SIZE {size:,}"
        return SizedInput(self.random(seed, size), size, "SIZE", text)

    def examples(self, seed: int, size: int, deadline: float) -> list[bytes]:
        """Returns different inputs that show the format, the shortest first.

        Most are small, and a few reach `size`. The seeds count up from `seed`. Whatever the
        generator fails to make, or has not begun by the monotonic `deadline`, is left out.
        """
        sizes = (*_SMALL_SIZES, size // 4, size // 2, size)

        def example(index: int) -> bytes:
            if time.monotonic() < deadline:
                with contextlib.suppress(Refused):
                    chosen = max(sizes[index // _EXAMPLES_OF_ONE_SIZE], 1)
                    return self.random(seed + index, chosen).content()
            return b""

        made = self._executor.map(example, range(len(sizes) * _EXAMPLES_OF_ONE_SIZE))
        return sorted(set(filter(None, made)), key=lambda data: (len(data), data))


class CaseSource:
    """Reads the inputs of the problem's own cases."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    def read(self, case: Case) -> Blob:
        """Returns a case's input as a solution gets it."""
        return casefiles.read_input(case.input, self._problem.windows_text)

    def examples(self) -> list[bytes]:
        """Returns a few short inputs that show the format: the samples, if there are any."""
        cases = [case for case in self._problem.cases if case.sample] or self._problem.cases
        paths = [case.input for case in cases if case.input.is_file()]
        short = [path for path in paths if path.stat().st_size <= _LARGEST_EXAMPLE_CASE]
        return [
            casefiles.read_input(path, windows_text=True).content()
            for path in short[:_MOST_EXAMPLE_CASES]
        ]


class Inputs:
    """The sources of inputs for one group of a problem, and the rules that an input must meet."""

    def __init__(self, prepared: PreparedProblem, group: str = "", name: str = "input") -> None:
        """An input is treated as a case called `name` in `group`, where "" is no group."""
        problem = prepared.problem
        self._tools, self._case_name = ProblemTools(prepared), case_names.join(group, name)
        description, generator = self._tools.description(group), problem.authoring.generator
        self.described: DescriptionSource | None = None
        if description:
            from judge.search import described  # which is slow to import

            self.described = described.DescriptionSource(problem, description)
        self.generated = GeneratorSource(prepared, generator) if generator else None
        self.cases = CaseSource(problem)
        self.can_validate = bool(description or problem.authoring.validators)

    @functools.cached_property
    def case(self) -> Case:
        """A case with no files, which has the group's limits and its arguments for validators."""
        return self._tools.case(self._case_name)

    @property
    def random_source(self) -> RandomSource | None:
        """The generator if there is one, since its author knows the problem best."""
        return self.generated or self.described

    def validate(self, given: Blob) -> None:
        """Raises Refused, with the description's or a validator's reason."""
        self._tools.validate(given, self.case)

    def run_validators(self, given: Blob) -> None:
        """As `validate`, for an input that is known to meet the description."""
        self._tools.run_validators(given, self.case)
