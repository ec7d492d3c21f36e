"""What a description is made of, once it is read."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from judge.inputs import numerals
from judge.inputs.arithmetic import Expression, Number, Values, within_limit

INDEX = "index"  # the position in an array, or else in a repeat, from 1
LINES = "lines"  # how often a `*:` repeats

Value = int | str  # a decimal is kept as a whole number of its last digit


class LineError(Exception):
    def __init__(self, text: str, line: int) -> None:
        super().__init__(f"line {line}: {text}")
        self.text, self.line = text, line


class DescriptionError(LineError):
    """A fault of a description, at a line of its file."""


class Invalid(LineError):
    """A rule that an input breaks, at a line of that input."""

    def __init__(self, text: str, line: int, rule: Rule | None = None) -> None:
        super().__init__(f"{text}; the rule is {rule}" if rule else text, line)
        self.rule = rule


class Rule(NamedTuple):
    """One entry of `where`, as it was written."""

    key: str
    text: str
    line: int = 0
    group: str = ""

    def __str__(self) -> str:
        return f"`{self.key}: {self.text}`" + (f" of group {self.group}" if self.group else "")


class Letters(NamedTuple):
    """A word's letters. Only those in the middle vary in number."""

    middle: str
    before: tuple[str, ...] = ()  # the choices for each letter
    after: tuple[str, ...] = ()


class Domain(NamedTuple):
    """What a name may be: a number between two ends, or a word whose length is between them."""

    rule: Rule
    low: Expression
    high: Expression
    digits: int = 0
    letters: Letters | None = None
    choices: tuple[str, ...] = ()  # one of these words, in order; the ends then number them
    distinct: bool = False
    sorted: bool = False
    complete: bool = False  # every value comes, as in a permutation
    excepted: tuple[Expression, ...] = ()
    parents: bool = False  # of each node of a tree but the first, which is its root

    @property
    def is_word(self) -> bool:
        return bool(self.letters or self.choices)

    @property
    def is_joint(self) -> bool:
        """Whether it speaks of the values of an array or a column together."""
        return self.distinct or self.sorted or self.parents

    @property
    def end_names(self) -> frozenset[str]:
        return self.low.names | self.high.names

    @property
    def names(self) -> frozenset[str]:
        return self.end_names.union(*(one.names for one in self.excepted))

    def ends(self, values: Values) -> tuple[int, int]:
        return self.inward(self.low.value(values), self.high.value(values))

    def inward(self, low: Number, high: Number) -> tuple[int, int]:
        """Two ends in the units of a Value, less the values that have too many digits."""
        low, high = self.scaled(low, high)
        return max(low, within_limit(low)), min(high, within_limit(high))

    def scaled(self, low: Number, high: Number) -> tuple[int, int]:
        """Two ends in the units of a Value."""
        if not self.digits and type(low) is type(high) is int:
            return low, high
        unit = numerals.power_of_ten(self.digits)
        return math.ceil(low * unit), math.floor(high * unit)

    def number(self, value: Value) -> Number:
        """What a value stands for in arithmetic."""
        if isinstance(value, str):
            return len(value)
        return Fraction(value, numerals.power_of_ten(self.digits)) if self.digits else value

    def text(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        if not self.digits:
            return numerals.text(value)
        figures = numerals.text(abs(value)).zfill(self.digits + 1)
        return f"{'-' if value < 0 else ''}{figures[: -self.digits]}.{figures[-self.digits :]}"


class Graph(NamedTuple):
    rule: Rule
    ends: tuple[str, str]  # the names of an edge's two nodes
    low: Expression
    high: Expression
    simple: bool = False
    connected: bool = False
    acyclic: bool = False
    directed: bool = False
    tree: bool = False

    def edge_counts(self, fewest: int, most: int) -> tuple[int, float]:
        """How many edges it can have, on between so many nodes."""
        least = max(fewest - 1, 0) if self.connected else 0
        if self.tree or (self.acyclic and not self.directed):
            return least, max(most - 1, 0)
        if self.simple:
            return least, most * (most - 1) // (1 if self.directed and not self.acyclic else 2)
        return least, math.inf if most > self.acyclic else 0


class Points(NamedTuple):
    """Names whose values, taken together, differ in each round of a repeat."""

    rule: Rule
    names: tuple[str, ...]


class Sum(NamedTuple):
    """Among values, `key` holds what is left of it."""

    rule: Rule
    of: Expression
    most: Expression

    @property
    def key(self) -> str:
        return str(self.rule)


class Field(NamedTuple):
    """A value or an array. With no name, it is a `literal` that stands for itself."""

    name: str = ""
    length: Expression | None = None
    literal: str = ""
    adds_to: tuple[Sum, ...] = ()
    opens: tuple[Sum, ...] = ()  # those whose limit is known once this value is
    unwritten: Rule | None = None  # the range of the next array's length, which no input states


class Line(NamedTuple):
    alternatives: tuple[tuple[Field, ...], ...]
    text: str
    line: int
    unwritten: bool = False  # it holds the count of a `*:`, which no input states


class Repeat(NamedTuple):
    times: Expression
    body: tuple[Line | Repeat, ...]
    line: int
    to_end: bool = False
    graphs: tuple[Graph, ...] = ()
    points: tuple[Points, ...] = ()

    @property
    def columns(self) -> list[Field]:
        """The single values of its own lines."""
        lines = (item for item in self.body if isinstance(item, Line))
        return [field for field in fields(list(lines)) if not field.length]

    @property
    def row(self) -> tuple[Field, ...] | None:
        """Its fields, if it is a table: one kind of line, with no array."""
        first, *others = self.body
        if others or not isinstance(first, Line) or len(first.alternatives) > 1:
            return None
        return (
            None if any(field.length for field in first.alternatives[0]) else first.alternatives[0]
        )


Item = Line | Repeat


class Description(NamedTuple):
    items: tuple[Item, ...]
    domains: dict[str, Domain]
    sums: tuple[Sum, ...]
    used: frozenset[str]  # the names that some arithmetic needs
    base: Description | None = None  # the problem's own, if this one has a group's rules too


def walk(items: Sequence[Item]) -> Iterator[Item]:
    for item in items:
        yield item
        if isinstance(item, Repeat):
            yield from walk(item.body)


def fields(items: Sequence[Item]) -> Iterator[Field]:
    """Every named one, at any depth."""
    for item in walk(items):
        if isinstance(item, Line):
            yield from (field for one in item.alternatives for field in one if field.name)


def repeats(items: Sequence[Item]) -> Iterator[Repeat]:
    return (item for item in walk(items) if isinstance(item, Repeat))
