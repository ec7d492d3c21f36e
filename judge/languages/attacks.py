"""The contract of `Quirks.attacks`: what a language needs to make inputs against its library."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

# Fewer colliding keys slow nothing down, and would get the blame for an input that is slow anyway.
LEAST_KEYS = 64


class Target(NamedTuple):
    """A solution to attack, and a way to ask its toolchain how the library behaves."""

    code: str  # its sources, without comments
    constants: Sequence[int]
    # Builds and runs a small program as the solution is built and run. Returns the numbers on each
    # line that it prints, or no lines if it fails.
    probe: Callable[[str], list[list[int]]]
