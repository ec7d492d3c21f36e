"""Makes a new input by a few small changes to a random one, or to one of the problem's cases.

A case is a good start, because its author gave it the structure that the problem is about, and a
bug often lies one step away from that. Only a description or a validator can tell whether a changed
input is still valid, so a problem with neither gets no variations. Nor does one with a generator
and no validator: a setter who writes a generator may keep a rule in it that no description states.
"""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from judge.model import Problem
from judge.sandbox.blob import Blob
from judge.search.changes import Change, Tokens
from judge.search.constants import Constants
from judge.search.sources import Inputs

_LARGEST_START = 4000  # bytes; in a longer input, a small change seldom decides the answer
_BYTES_PER_SIZE = 4  # A case counts as having a size of its bytes divided by this.
_MOST_CASES = 50
_SHARE_OF_CASES = 0.3
_TRIES = 12  # for a change that meets the description
_PROPOSALS = 3  # for one seed; each may cost a run of the validators


class Variation(NamedTuple):
    given: Blob
    changes: tuple[Change, ...]
    case: str = ""  # the case that was changed, if it was not the random input


class Variations:
    """The same seed gives the same variations, as long as the constants and cases are the same."""

    def __init__(
        self, problem: Problem, inputs: Inputs, constants: Constants, max_size: int
    ) -> None:
        self._inputs, self._constants = inputs, constants
        self._cases = _short_cases(problem, inputs, min(max_size * _BYTES_PER_SIZE, _LARGEST_START))
        is_described_fully = inputs.described and not inputs.generated
        self.is_on, self._wide = bool(problem.authoring.validators or is_described_fully), True

    def hold_back(self) -> None:
        """For a reference that was too slow on a variation.

        The first call leaves out large numbers and the cases, and the second ends all variations.
        """
        self.is_on, self._wide = self.is_on and self._wide, False

    def of(self, random_input: Blob, seed: int) -> Iterator[Variation]:
        """Yields a few variations that meet the description. No validator has seen them."""
        described, rng = self._inputs.described, Random(f"variation {seed}")
        wide = self._wide and (not described or described.wide)
        for _ in range(_PROPOSALS if self.is_on else 0):
            if wide and self._cases and rng.random() < _SHARE_OF_CASES:
                case, start = rng.choice(self._cases)
            elif random_input.size <= _LARGEST_START:
                case, start = "", random_input.content()
            else:
                continue
            data, changes = start, []
            for _ in range(rng.choice((1, 1, 1, 2, 2, 3))):
                if changed := self._changed(data, rng, wide):
                    data = changed[0]
                    changes.append(changed[1])
            if data != start:
                yield Variation(Blob.of(data), tuple(changes), case)

    def _changed(self, data: bytes, rng: Random, wide: bool) -> tuple[bytes, Change] | None:
        for _ in range(_TRIES):
            tokens = Tokens(data, self._constants, rng, wide)
            change, changed = tokens.change(), tokens.data()
            if change and changed != data and self._meets_description(changed):
                return changed, change
        return None

    def _meets_description(self, data: bytes) -> bool:
        return not self._inputs.described or self._inputs.described.allows(data)


def _short_cases(problem: Problem, inputs: Inputs, most_bytes: int) -> list[tuple[str, bytes]]:
    """Returns the names and inputs of the first short cases."""
    short = []
    for case in problem.cases if inputs.can_validate else ():
        if case.input.is_file() and case.input.stat().st_size <= most_bytes:
            short.append((case.name, inputs.cases.read(case).content()))
            if len(short) == _MOST_CASES:
                break
    return short
