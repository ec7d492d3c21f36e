"""The parts of a description, as `notation.describe` builds them.

The format is a tree. A `Repeat` holds lines and further repeats, a `Line` holds one or more
alternatives, and an alternative is a sequence of `Field`s. The rules on a single variable are
merged into its `Domain`. A rule on several values (a `Graph`, `Points`, a `Sum` or a `Total`) is
attached to the repeat or the field at which it is checked.

Arithmetic may use only values that come earlier in the input. That invariant lets every reader and
writer go through an input once, from start to end, with one dictionary of the values so far.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from judge.inputs import numerals
from judge.inputs.arithmetic import Expression, Number, Values, within_limit
from judge.inputs.joined import Joined
from judge.inputs.lookups import Missing

INDEX = "index"  # The position in an array, or else in a repeat, from 1.
LINES = "lines"  # How often a `*:` repeats.

_SHORT = 10**numerals.SHORT  # No number up to this needs to be clamped.

Value = int | str  # A decimal is a count of its last place: 1.25 is 125.


class LineError(Exception):
    """An error at a numbered line."""

    def __init__(self, text: str, line: int) -> None:
        super().__init__(f"line {line}: {text}")
        self.text, self.line = text, line

    def __reduce__(self) -> tuple[type[LineError], tuple[str, int]]:
        return type(self), (self.text, self.line)


class DescriptionError(LineError):
    """A mistake in a description. Its line is a line of the spec."""


class Invalid(LineError):
    """An input breaks a rule. Its line is a line of that input."""

    def __init__(self, text: str, line: int, rule: Rule | None = None, advice: str = "") -> None:
        text = f"{text}; the rule is {rule}" if rule else text
        super().__init__(f"{text}. {advice}" if advice else text, line)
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
    """The letters that a word may have: a fixed start, a middle of any length, and a fixed end."""

    middle: str
    before: tuple[str, ...] = ()  # The letters that each position may have.
    after: tuple[str, ...] = ()
    brackets: str = ""  # If the word is balanced, each opening letter and then its closing one.

    @property
    def anywhere(self) -> str:
        """The letters of all its parts together."""
        return "".join((*self.before, self.middle, *self.after))

    def by_position(self, length: int) -> tuple[str, ...]:
        """Returns the letters that each position of a word of this length may have."""
        middle = (self.middle,) * (length - len(self.before + self.after))
        return self.before + middle + self.after


class Condition(NamedTuple):
    """A test that each value of a variable must pass, such as `n % 2 = 0`."""

    rule: Rule
    name: str  # The variable, which is the last one of those in the test to be read.
    test: Expression
    # The keys of the arrays that the test looks back into while they are still being read. It holds
    # wherever it would need a value that is not there, as `a > a[index-1]` does for the first.
    unfinished: frozenset[str] = frozenset()

    def holds(self, values: Values) -> bool:
        try:
            return bool(self.test.value(values))
        except Missing as missing:
            if missing.key in self.unfinished:
                return True
            raise


class Domain(NamedTuple):
    """The values that one variable may take.

    `low` and `high` bound a number, or the length of a word. For a choice among words, they number
    the choices from 1.
    """

    rule: Rule
    low: Expression
    high: Expression
    digits: int = 0  # Its decimal places.
    letters: Letters | None = None
    choices: tuple[str, ...] | Joined = ()  # The words that it may be. A tuple is sorted.
    distinct: bool = False
    sorted: bool = False
    complete: bool = False  # Every value of the range occurs, as in a permutation.
    excepted: tuple[Expression, ...] = ()
    parents: bool = False  # The values are the parents of a tree's nodes, except the root.
    descending: bool = False  # If it is sorted, it is sorted from the highest.
    conditions: tuple[Condition, ...] = ()

    @property
    def is_word(self) -> bool:
        return bool(self.letters or self.choices)

    @property
    def is_integer(self) -> bool:
        return not (self.digits or self.letters or self.choices)

    @property
    def listed(self) -> tuple[str, ...]:
        """Its choices, if the rule lists them one by one."""
        return self.choices if isinstance(self.choices, tuple) else ()

    @property
    def is_joint(self) -> bool:
        """Whether it constrains the values of an array or a column together, and not one by one."""
        return self.distinct or self.sorted or self.parents

    @property
    def end_names(self) -> frozenset[str]:
        """The variables that its two ends use."""
        return self.low.names | self.high.names

    @property
    def names(self) -> frozenset[str]:
        """The other variables that it uses anywhere."""
        return self.end_names.union(*(one.names for one in self.excepted), self.condition_names)

    @property
    def condition_names(self) -> frozenset[str]:
        """The other variables that its conditions use."""
        return frozenset().union(*(one.test.names - {one.name} for one in self.conditions))

    def ends(self, values: Values) -> tuple[int, int]:
        """Evaluates its two ends, in the units of a Value."""
        low, high = self.low.value(values), self.high.value(values)
        if not self.digits and type(low) is type(high) is int and -_SHORT < low <= high < _SHORT:
            return low, high  # This is the usual case, and it is met for every value of an input.
        return self.clamped(low, high)

    def clamped(self, low: Number, high: Number) -> tuple[int, int]:
        """Scales two ends, and leaves out the values that would have too many digits."""
        low, high = self.scaled(low, high)
        return max(low, within_limit(low)), min(high, within_limit(high))

    def scaled(self, low: Number, high: Number) -> tuple[int, int]:
        """Converts two ends to the units of a Value, rounding towards the inside of the range."""
        if not self.digits and type(low) is type(high) is int:
            return low, high
        unit = numerals.power_of_ten(self.digits)
        return math.ceil(low * unit), math.floor(high * unit)

    def number(self, value: Value) -> Number:
        """Returns what a value stands for in arithmetic. A word stands for its length."""
        if isinstance(value, str):
            return len(value)
        return Fraction(value, numerals.power_of_ten(self.digits)) if self.digits else value

    def is_excepted(self, value: int, values: Values) -> bool:
        return any(self.number(value) == one.value(values) for one in self.excepted)

    def text(self, value: Value) -> str:
        """Writes a value as it stands in an input."""
        if isinstance(value, str):
            return value
        if not self.digits:
            return numerals.text(value)
        figures = numerals.text(abs(value)).zfill(self.digits + 1)
        return f"{'-' if value < 0 else ''}{figures[: -self.digits]}.{figures[-self.digits :]}"


class Graph(NamedTuple):
    """The rule that two columns of a repeat are the edges of a graph on the nodes low to high."""

    rule: Rule
    ends: tuple[str, str]  # The names of an edge's two nodes.
    low: Expression
    high: Expression
    simple: bool = False
    connected: bool = False
    acyclic: bool = False
    directed: bool = False
    tree: bool = False
    advice: str = ""  # For any message that blames the rule.

    def edge_counts(self, fewest: int, most: int) -> tuple[int, float]:
        """Returns the fewest and the most edges that it can have, on `fewest` to `most` nodes."""
        least = max(fewest - 1, 0) if self.connected else 0
        if self.tree or (self.acyclic and not self.directed):
            return least, max(most - 1, 0)
        if self.simple:
            return least, most * (most - 1) // (1 if self.directed and not self.acyclic else 2)
        return least, math.inf if most > self.acyclic else 0


class Points(NamedTuple):
    """The rule that no two rounds of a repeat have the same values for all of these variables."""

    rule: Rule
    names: tuple[str, ...]


class Sum(NamedTuple):
    """The rule that a total over the input has a maximum, which the sizes in it must share.

    While an input is read or written, `values[key]` holds how much of that maximum is left.
    """

    rule: Rule
    of: Expression
    most: Expression

    @property
    def key(self) -> str:
        return _rule_text(self.rule)


_rule_text = functools.lru_cache(maxsize=64)(Rule.__str__)  # A key is needed for every value added.


class Total(NamedTuple):
    """The rule that a sum or a count over one array, word or repeat lies in a range.

    Unlike a `Sum`, it may fall as well as rise, so it is checked only when that part of the input
    ends. Until then, `values[key]` holds how far it has come.
    """

    rule: Rule
    key: str
    of: Expression  # What each value adds. If `symbols` is set, it only names the variable.
    least: Expression | None
    most: Expression | None
    symbols: frozenset[str] = frozenset()  # The letters, or the choices, that it counts.
    counted: str = ""  # For a count, what it counts, as that was written.
    restarts: frozenset[str] = frozenset()  # The names with each value of which it starts anew.

    @property
    def bound_names(self) -> frozenset[str]:
        return frozenset().union(*(end.names for end in (self.least, self.most) if end))

    def amount(self, value: Value, domain: Domain, values: Values) -> Number:
        """Returns what one value adds. `values` must hold that value already."""
        if not self.symbols:
            return self.of.value(values)
        return sum(map(str(value).count, self.symbols)) if domain.letters else value in self.symbols

    def nearest(self, number: Number, values: Values) -> Number:
        """Returns the total within its range that is nearest to a number."""
        number = min(number, self.most.value(values)) if self.most else number
        return max(number, self.least.value(values)) if self.least else number


class Field(NamedTuple):
    """A single value or an array. A field with no name is a `literal`, such as "add"."""

    name: str = ""
    length: Expression | None = None
    literal: str = ""
    adds_to: tuple[Sum, ...] = ()
    opens: tuple[Sum, ...] = ()  # The sums whose maximum is known once this value is.
    # If set, this field is not in the input. It is the length of the next array, as in `w[1..50]`.
    unwritten: Rule | None = None
    totals: tuple[Total, ...] = ()  # Those that its values add to.
    checks: tuple[Total, ...] = ()  # Those of them that start and end with it.
    kept: tuple[str, ...] = ()  # The keys under which its values are looked up; see `lookups`.

    @property
    def is_needed(self) -> bool:
        """Whether a sum, a total or a look-up outside its own line needs its values."""
        return bool(self.adds_to or self.opens or self.totals or self.kept)

    @property
    def starts(self) -> tuple[str, ...]:
        """The keys that begin anew with it."""
        return self.kept[:1] if self.length else ()


class Line(NamedTuple):
    """A line of the input. An empty line has one alternative, with no fields."""

    alternatives: tuple[tuple[Field, ...], ...]
    text: str
    line: int
    unwritten: bool = False  # If so, it is not in the input, and holds the count of a `*:`.

    @property
    def only_array(self) -> Field | None:
        """Its array, if it has nothing else."""
        (fields, *others) = self.alternatives
        return fields[0] if len(fields) == 1 and fields[0].length and not others else None


class Repeat(NamedTuple):
    """Lines that come a number of times. Each time is called a round."""

    times: Expression
    body: tuple[Line | Repeat, ...]
    line: int
    to_end: bool = False
    graphs: tuple[Graph, ...] = ()
    points: tuple[Points, ...] = ()
    counter: str = ""  # The name of the round's number, as the i of `n as i:`.
    totals: tuple[Total, ...] = ()  # Those that run on from round to round.
    checks: tuple[Total, ...] = ()  # Those of them that start and end with it.
    starts: tuple[str, ...] = ()  # The keys that begin anew with it; see `lookups`.

    @property
    def columns(self) -> list[Field]:
        """The single values of its own lines. Over all the rounds, each forms a column."""
        lines = (item for item in self.body if isinstance(item, Line))
        return [field for field in fields(list(lines)) if not field.length]

    @property
    def full_columns(self) -> list[Field]:
        """Those of its `columns` that are in every round, and not only in one alternative."""
        lines = [one for one in self.body if isinstance(one, Line) and len(one.alternatives) == 1]
        return [field for field in fields(lines) if not field.length]

    @property
    def only_line(self) -> Line | None:
        """Its line, if it repeats just one."""
        first, *others = self.body
        return first if isinstance(first, Line) and not others else None

    @property
    def row(self) -> tuple[Field, ...] | None:
        """Its fields, if it repeats one line that has no alternatives and no array."""
        if not (line := self.only_line) or len(line.alternatives) > 1:
            return None
        return None if any(field.length for field in line.alternatives[0]) else line.alternatives[0]


Item = Line | Repeat


class Written(NamedTuple):
    """The arguments of `notation.describe`. Unlike a Description, they can be pickled."""

    format: str
    where: tuple[Rule, ...]
    line: int
    on_top: tuple[Rule, ...]


class Description(NamedTuple):
    """A format joined with its rules."""

    items: tuple[Item, ...]
    domains: dict[str, Domain]
    sums: tuple[Sum, ...]
    used: frozenset[str]  # The variables, and the keys of arrays, that some arithmetic uses.
    base: Description | None = None  # The problem's own description, if this one is a group's.
    written: Written | None = None  # What it was read from.

    @property
    def uses_index(self) -> bool:
        """Whether some arithmetic uses `index` as a position. A format may have it as a name."""
        return INDEX in self.used and INDEX not in self.domains

    def counts(self) -> list[Expression]:
        """Lists the counts of its repeats and arrays, and the upper ends of its words' lengths."""
        found = [repeat.times for repeat in repeats(self.items)]
        found += [field.length for field in fields(self.items) if field.length]
        return found + [domain.high for domain in self.domains.values() if domain.letters]


def walk(items: Sequence[Item]) -> Iterator[Item]:
    """Yields every line and repeat at any depth, in the order of the format."""
    for item in items:
        yield item
        if isinstance(item, Repeat):
            yield from walk(item.body)


def fields(items: Sequence[Item]) -> Iterator[Field]:
    """Yields every named field at any depth."""
    for line in lines_in(items):
        yield from (field for one in line.alternatives for field in one if field.name)


def lines_in(items: Sequence[Item]) -> Iterator[Line]:
    return (item for item in walk(items) if isinstance(item, Line))


def repeats(items: Sequence[Item]) -> Iterator[Repeat]:
    return (item for item in walk(items) if isinstance(item, Repeat))
