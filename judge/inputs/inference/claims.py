"""What a statement adds to a guess: a name for a variable, and claims about its values."""

import enum
from collections.abc import Mapping
from typing import NamedTuple

from judge.inputs.inference.layout import Variable


class Aspect(enum.Enum):
    LOW = enum.auto()  # Of a number, or of the length of a word.
    HIGH = enum.auto()
    PLACES = enum.auto()  # How many digits a decimal may have after its point.
    LETTERS = enum.auto()
    CHOICE = enum.auto()  # The words that a word may be, as `YES|NO`.
    WORD = enum.auto()  # One that follows a range, such as `distinct`.
    EXCEPT = enum.auto()
    PERMUTATION = enum.auto()
    GRAPH = enum.auto()  # `tree n` or `graph n`. It is claimed of an edge's first column.
    GRAPH_WORD = enum.auto()
    RULE = enum.auto()  # A whole rule on several variables, as `key: text`.


class Claim(NamedTuple):
    """A part of a rule, in the notation. Its `text` has `{0}` for the first of `uses`."""

    variable: Variable
    aspect: Aspect
    text: str
    quote: str  # The sentence, or the chain of inequalities, that it was read from.
    uses: tuple[Variable, ...] = ()


class Stated(NamedTuple):
    names: Mapping[Variable, str] = {}
    claims: tuple[Claim, ...] = ()
