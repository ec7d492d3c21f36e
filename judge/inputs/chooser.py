"""Chooses the values of one generated input.

`generate.Writer` decides which range a value may take, and a `ValueChooser` picks within that
range. A `Shape` may fix a trait of the input, such as "the numbers are sorted" or "the tree is a
path". A trait that the shape leaves open is drawn at random, once for the whole input or once for
each variable. Drawing a trait and not each value by itself is what makes a random input hit the
cases that break programs: independent values are almost never all equal, or sorted.

Every choice depends only on the `Random` that is passed in and on the order of the calls, so one
seed always gives one input.
"""

import math
from collections.abc import Mapping
from enum import Enum, auto
from random import Random
from typing import Any, NamedTuple, TypeVar

from judge.inputs import graph_rules, graphs, sequences
from judge.inputs.arithmetic import Values
from judge.inputs.description import Description, Domain, Graph, Value
from judge.inputs.feasibility import Stuck
from judge.inputs.graphs import Form
from judge.inputs.meter import Meter
from judge.inputs.roles import Roles
from judge.inputs.sequences import Numbers, Words

T = TypeVar("T")


class Tests(Enum):
    """How many tests an input holds, if its format allows several."""

    ONE = auto()
    MANY = auto()  # The tests share equally what the `sum` rules allow.
    MIXED = auto()  # The first test takes all that it can, and the others are tiny.


class Shape(NamedTuple):
    """A kind of input, given by its traits. A trait that is None is drawn at random."""

    name: str
    text: str = ""  # What a report calls it.
    numbers: Numbers | None = Numbers.RANDOM
    words: Words | None = Words.RANDOM
    form: Form | None = Form.RANDOM
    shuffle: bool | None = True  # Whether a graph's labels and edges are shuffled.
    tests: Tests | None = Tests.ONE
    alternative: int | None = -1  # The alternative that most lines take, or -1 for no favourite.
    only_high: str = ""  # If set, this scalar is large and the other scalars are small.


class Reach(NamedTuple):
    """How large an input may be."""

    caps: Mapping[str, int]  # By name, the maximum of a size, a word's length or a scalar.
    full: bool  # Whether each size is as large as it can be.
    near: int  # How far from an end of its range a value still counts as near that end.
    wide: bool = True  # Whether values may be large, however small the input is.


# What each trait of a `Shape` is drawn from. An option that is listed twice is twice as likely.
_OPTIONS: dict[str, tuple[Any, ...]] = {
    "numbers": (
        *Numbers,
        *[Numbers.SMALL] * 5,
        *[Numbers.RANDOM] * 2,
        Numbers.FEW,
        Numbers.ENDS,
        *[Numbers.ANY_LENGTH] * 2,
    ),
    "words": (*Words, *[Words.RANDOM] * 2, *[Words.TWO] * 3),
    "form": (*Form, *[Form.RANDOM] * 4),
    "shuffle": (True, True, False),
    "tests": tuple(Tests),
}
_TRIES_FOR_A_NEW_WORD = 40


class ValueChooser:
    """Makes the choices for one input. The `meter` counts each value before it takes up memory."""

    def __init__(
        self, description: Description, roles: Roles, shape: Shape, reach: Reach, rng: Random
    ) -> None:
        self._domains, self._roles, self._shape = description.domains, roles, shape
        self._reach, self.rng, self.meter = reach, rng, Meter()
        self._drawn: dict[tuple[str, str], Any] = {}  # By trait and variable.
        self._favourites: dict[int, int] = {}  # The favourite alternative of each format line.
        self.tests = self._trait("tests", shape.tests)
        self._form = self._trait("form", shape.form)

    def _trait(self, trait: str, fixed: T | None, name: str = "") -> T:
        """Returns the option that the shape has `fixed`, or else draws one and remembers it.

        Without a `name`, the option holds for the whole input. With one, it holds for that
        variable; half the time, it is the option that the whole input shares.
        """
        if fixed is not None:
            return fixed
        if (trait, name) not in self._drawn:
            is_shared = name and self.rng.random() < 0.5
            self._drawn[trait, name] = (
                self._trait(trait, None) if is_shared else self.rng.choice(_OPTIONS[trait])
            )
        option: T = self._drawn[trait, name]
        return option

    def alternative(self, possible: list[int], line: int) -> int:
        """Picks among a line's alternatives. Its favourite, if any, wins nine times in ten."""
        if line not in self._favourites:
            fixed = self._shape.alternative
            self._favourites[line] = (
                self.rng.choice([-1, -1, *possible]) if fixed is None else fixed
            )
        if self._favourites[line] in possible and self.rng.random() < 0.9:
            return self._favourites[line]
        return possible[int(self.rng.random() * len(possible))]

    def one(self, name: str, low: int, high: int, values: Values) -> int:
        """Picks a single number, or the length of a word."""
        roles, domain = self._roles, self._domains[name]
        if domain.letters:
            return self._size(name, low, high, values)
        if name in roles.sizes:
            number = self._size(name, low, high, values)
        elif name in roles.many or not self._reach.full:
            return self.numbers(name, low, high, 1)[0]
        else:
            number = self._scalar(name, low, high)
        self.meter.numbers(domain, number, number)
        return number

    def _scalar(self, name: str, low: int, high: int) -> int:
        """Picks a number that is neither a size nor one of many, for a largest input."""
        roles, domain = self._roles, self._domains[name]
        if name in self._reach.caps:
            high = max(low, min(high, self._reach.caps[name] * 10**domain.digits))
        if self._shape.only_high not in ("", name):
            return min(low + self.rng.randint(0, 1), high)
        if self._shape.numbers is Numbers.HIGHEST:
            return high
        if self._shape.numbers is Numbers.LOWEST and name not in self._reach.caps:
            return low
        if domain.high.names & roles.sizes:
            return (low + high) // 2  # With `k: 1..n`, most programs are slowest at k = n/2.
        is_random = self._shape.name == "random"
        return self.rng.randint(high - (high - low) // 16, high) if is_random else high

    def _size(self, name: str, low: int, high: int, values: Values) -> int:
        """Picks a count or a length, up to its cap. The rule's lower bound outranks the cap."""
        if name in self._roles.tests and self.tests is Tests.ONE:
            return min(max(low, 1), high)
        if (preferred := self._graph_size(name, values)) is not None:
            return min(max(low, preferred), high)
        if (cap := self._reach.caps.get(name)) is not None:
            high = min(high, max(cap, low if self._reach.full else low + cap // 2))
        return high if self._reach.full or self.rng.random() < 0.4 else self.rng.randint(low, high)

    def _graph_size(self, name: str, values: Values) -> int | None:
        """Returns the count of nodes or edges that the graph's form calls for, if it has one.

        A graph in the form of a tree needs one edge fewer than it has nodes. A dense graph needs
        the fewest nodes n for which n(n-1)/2 exceeds the largest count of edges.
        """
        for graph, repeat in self._roles.graphs:
            if graph.tree or len(repeat.times.names) != 1 or repeat.times.names & graph.high.names:
                continue
            (edges,) = repeat.times.names
            if name == edges and self._form.is_tree and graph.high.names <= values.keys():
                return int(graph.high.value(values) - graph.low.value(values))
            if name in graph.high.names and self._form is Form.DENSE:
                allowed = self._roles.tops.get(edges, 0)
                most_edges = max(min(allowed, self._reach.caps.get(edges, allowed)), 0)
                return (3 + math.isqrt(8 * most_edges)) // 2
        return None

    def numbers(
        self, name: str, low: int, high: int, count: int, distinct: bool = False
    ) -> list[int]:
        """Picks the values of an array or a column together, so that they follow one pattern."""
        domain = self._domains[name]
        if low > high or (distinct and high - low + 1 < count):
            raise Stuck.on(domain.rule)
        if domain.parents:
            self.meter.numbers(domain, low, high, count)
            shuffle = self._trait("shuffle", self._shape.shuffle)
            return [low + p for p in graphs.parents(self.rng, self._form, count + 1, shuffle)]
        near = self._reach.near * 10 ** (domain.digits and self.rng.randint(0, domain.digits))
        if not self._reach.wide:
            low, high = sequences.near_zero(low, high, near + count * distinct)
        pattern = self._trait("numbers", self._shape.numbers, name)
        if pattern is Numbers.SPREAD:
            pattern = self._outer_end(name, domain)
        self.meter.numbers(domain, *sequences.extent(pattern, low, high, count, near), count)
        if distinct:
            return sequences.distinct_numbers(self.rng, pattern, low, high, count)
        return sequences.numbers(self.rng, pattern, low, high, count, near)

    def _outer_end(self, name: str, domain: Domain) -> Numbers:
        """Returns the pattern that makes `l r` widest: the lowest for l, and the highest for r."""
        many = self._roles.many
        if domain.low.names & many or any(name in self._domains[n].high.names for n in many):
            return Numbers.HIGHEST
        if domain.high.names & many or any(name in self._domains[n].low.names for n in many):
            return Numbers.LOWEST
        return Numbers.RANDOM

    def word(self, name: str, length: int) -> str:
        assert (letters := self._domains[name].letters)
        pattern = self._trait("words", self._shape.words, name)
        self.meter.word(letters, length)
        return sequences.word(self.rng, pattern, letters, length)

    def words(self, name: str, low: int, high: int, count: int) -> list[Value]:
        """Picks many words. If they must be distinct, a repeated one is replaced at random."""
        domain, seen = self._domains[name], set()
        assert domain.letters
        found: list[Value] = []
        for _ in range(count):
            word = self.word(name, self._size(name, low, high, {}))
            for _ in range(_TRIES_FOR_A_NEW_WORD if domain.distinct else 0):
                if word not in seen:
                    break
                length = self.rng.randint(low, min(high, len(word) + 4))
                word = sequences.word(self.rng, Words.RANDOM, domain.letters, length)
            seen.add(word)
            found.append(word)
        return found

    def edges(self, graph: Graph, nodes: int, count: int) -> graph_rules.Edges:
        """Picks the edges of a graph whose nodes are numbered from 0."""
        found = graphs.edges(self.rng, graph, self._form, nodes, count)
        if self._trait("shuffle", self._shape.shuffle):
            found = graphs.shuffled(self.rng, graph, found, nodes)
        # Rules such as `v: u+1..n` say which end of an edge comes first.
        first, second = graph.ends
        if first in self._domains[second].names:
            is_rising = first in self._domains[second].low.names
            return [(u, v) if (u < v) == is_rising else (v, u) for u, v in found]
        return found
