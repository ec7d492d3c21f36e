"""A `Shape` is a recipe for an input, which can be built at any size.

It is a few choices, such as "the tree is a path" or "`x` is among the values of `a`". Each choice
gives one option to one `Trait`. A shape holds no sizes and no values, so what is slow on a small
input of that shape can be tried on the largest. `chooser.ValueChooser` carries the choices out.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from judge.inputs.graphs import Form, Numbering
from judge.inputs.sequences import Numbers, Order
from judge.inputs.special_numbers import Special
from judge.inputs.words import Words


class Kind(IntEnum):
    """What a trait decides, with the options that it takes."""

    TESTS = auto()  # Tests
    SIZE = auto()  # A count or a word's length: Level, Special or Constant
    SCALAR = auto()  # Any other single number: the same, or Related
    FORM = auto()  # Form
    NUMBERING = auto()  # Numbering
    NUMBERS = auto()  # An array or a column: Numbers, Special, Attack, or a class below
    ORDER = auto()  # Order
    WORDS = auto()  # Words, Period or Related
    LETTER = auto()  # MainLetter
    MIX = auto()  # Mix. Its name is the number of a format's line that has alternatives.


class Trait(NamedTuple):
    """With no name, it holds for every variable that has no choice of its own."""

    kind: Kind
    name: str = ""


# The traits of a whole input.
TESTS, FORM, NUMBERING = Trait(Kind.TESTS), Trait(Kind.FORM), Trait(Kind.NUMBERING)
SCALARS, NUMBERS, ORDER = Trait(Kind.SCALAR), Trait(Kind.NUMBERS), Trait(Kind.ORDER)
WORDS, LETTER = Trait(Kind.WORDS), Trait(Kind.LETTER)


class Tests(Enum):
    """How many tests an input holds, if its format allows several."""

    ONE = "one test"
    MANY = "many tests"  # The tests share equally what the `sum` rules allow.
    MIXED = "many tests, the first as large as it can be"  # The others share what it leaves.


class Level(Enum):
    """Where a single number lies, in the range that the values before it leave."""

    USUAL = auto()  # Where programs are most often slowest; see `levels`.
    HIGHEST = auto()
    LOWEST = auto()
    HALF = auto()
    ROOT = auto()
    LOGARITHM = auto()
    NEAR_HIGHEST = auto()


class Relation(Enum):
    """How a variable's values follow from those of an earlier one."""

    AMONG = "among the values of"
    LAST = "all equal to the last value of"
    SAME = "the same as"
    NEXT = "each one more than in"
    APART = "no value in common with"
    PARABOLA = "on a parabola over"  # As points, they are all on their convex hull.


class Related(NamedTuple):
    relation: Relation
    other: str


@dataclass(frozen=True)  # As tuples, a Constant and a Multiples of one number would be equal.
class Constant:
    """This number, such as one that stands in a solution's source."""

    value: int


@dataclass(frozen=True)
class Multiples:
    step: int


@dataclass(frozen=True)
class Repeats:
    """Consecutive numbers, of which each occurs so many times."""

    times: int


class Period(NamedTuple):
    """A word that repeats this text."""

    text: str


class MainLetter(NamedTuple):
    """The letter that a pattern of words takes first."""

    letter: str


class Mix(NamedTuple):
    """The alternative that the first half of the lines take, and the one for the second half.

    If the two are the same, one line in ten takes any alternative.
    """

    first: int
    then: int


class Attack(NamedTuple):
    """Numbers that are made against one implementation, such as a library's hash table."""

    name: str
    text: str  # what a report calls the numbers
    cure: str  # a sentence or two on what to change in the solution
    # Takes a range and a count. Returns that many numbers, or none if the range does not suit it.
    numbers: Callable[[int, int, int], list[int]]

    def control(self) -> "Attack":
        """Returns numbers with the same order, repeats and rough size, which attack nothing.

        Each is raised by its rank among the others, and a lone value by one.
        """

        def numbers(low: int, high: int, count: int) -> list[int]:
            armed = self.numbers(low, high, count)
            values = sorted(set(armed))
            ranks = {value: rank for rank, value in enumerate(values, int(len(values) == 1))}
            return [min(value + ranks[value], high) for value in armed]

        return Attack("runs", "in runs that repeat or rise", "", numbers)


Option = (
    Tests | Level | Special | Constant | Form | Numbering | Numbers | Multiples | Related | Attack
    | Repeats | Order | Words | Period | MainLetter | Mix
)  # fmt: skip
Choices = Mapping[Trait, Option]

# The options of a shape that makes no choice. A line's alternatives are then equally likely.
DEFAULTS: Mapping[Kind, Option] = {
    Kind.TESTS: Tests.ONE,
    Kind.SIZE: Level.USUAL,
    Kind.SCALAR: Level.USUAL,
    Kind.FORM: Form.RANDOM,
    Kind.NUMBERING: Numbering.SHUFFLED,
    Kind.NUMBERS: Numbers.RANDOM,
    Kind.ORDER: Order.AS_DRAWN,
    Kind.WORDS: Words.RANDOM,
}


class Shape(NamedTuple):
    name: str  # A shape that a search made has the name of the one that it started from.
    text: str = ""  # What a report calls it. If this is empty, its choices are put into words.
    choices: tuple[tuple[Trait, Option], ...] = ()  # sorted by trait

    def with_choices(self, choices: Choices) -> "Shape":
        """Returns a shape with these choices over its own."""
        merged = sorted((dict(self.choices) | dict(choices)).items(), key=lambda pair: pair[0])
        return self._replace(choices=tuple(merged))

    def without(self, trait: Trait) -> "Shape":
        return self._replace(choices=tuple(pair for pair in self.choices if pair[0] != trait))

    def option(self, kind: Kind) -> Option:
        """Returns the option of the whole input, for a kind that has a default."""
        return dict(self.choices).get(Trait(kind), DEFAULTS[kind])

    @property
    def attack(self) -> Attack | None:
        return next((option for _, option in self.choices if isinstance(option, Attack)), None)


def shape(name: str, text: str = "", choices: Choices | None = None) -> Shape:
    return Shape(name, text).with_choices(choices or {})
