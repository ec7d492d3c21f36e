"""Keeps the programs that run a solution's mutants: the combined ones, and each mutant's own."""

from judge.errors import CompileError
from judge.judging.executable import Executable
from judge.judging.executor import Ticket
from judge.judging.prepared import PreparedProblem
from judge.languages.compiler import Precompile
from judge.languages.mutations import Combiner
from judge.languages.sources import Staged
from judge.model import Solution
from judge.workflows.author.mutation.combined import ORIGINAL, Choice, combine
from judge.workflows.author.mutation.mutants import Mutant

_BUILDS_PER_HEADER = 4  # Precompiling a header costs about what it saves in this many builds.


class MutantBuilds:
    def __init__(
        self, prepared: PreparedProblem, solution: Solution, combiner: Combiner | None
    ) -> None:
        self._prepared, self._solution, self._combiner = prepared, solution, combiner
        self._checked: dict[Mutant, Choice] = {}
        self._own: dict[Mutant, Executable | None] = {}
        self._apart: set[Mutant] = set()  # those that are known to need their own build

    def expect(self, mutants: list[Mutant]) -> None:
        """Notes which of the mutants cannot be combined, for `precompile`."""
        combiner = self._combiner
        self._apart |= {
            one for one in mutants if not (combiner and combiner.added_size(one.source, one.offset))
        }

    @property
    def precompile(self) -> Precompile:
        """Whether enough builds are needed to pay for a header."""
        is_worth_it = len(self._apart) >= _BUILDS_PER_HEADER
        return Precompile.ANYTHING if is_worth_it else Precompile.NOTHING

    def own(self, mutant: Mutant, ticket: Ticket | None = None) -> Executable | None:
        """Returns the mutant's own build, made on first use, or None if it does not compile."""
        if mutant not in self._own:
            self._apart.add(mutant)
            files = {**self._solution.files, self._solution.main: mutant.source}
            solution = self._solution._replace(files=files)
            try:
                self._own[mutant] = self._prepared.build(
                    solution, ticket=ticket, precompile=self.precompile, restage=_quiet
                )
            except CompileError:
                self._own[mutant] = None
        return self._own[mutant]

    def combine(self, mutants: list[Mutant], ticket: Ticket) -> None:
        """Builds the programs that `choice` gives. Raises Cancelled."""
        if self._combiner:
            self._checked = combine(self._prepared, self._solution, self._combiner, mutants, ticket)

    def choice(self, mutant: Mutant) -> Choice | None:
        """None if the mutant is in no combined program, or has come to have its own build."""
        return None if mutant in self._own else self._checked.get(mutant)

    def originals(self) -> set[Choice]:
        """Each combined program, with no mutant chosen."""
        return {choice._replace(number=ORIGINAL) for choice in self._checked.values()}

    def combine_for_timing(self, mutants: list[Mutant], ticket: Ticket) -> dict[Mutant, Choice]:
        """Builds programs that run these mutants at full speed. Raises Cancelled."""
        if not self._combiner:
            return {}
        return combine(self._prepared, self._solution, self._combiner.for_timing(), mutants, ticket)


def _quiet(staged: Staged) -> Staged:
    return staged._replace(is_quiet=True)
