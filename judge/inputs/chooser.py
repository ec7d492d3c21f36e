"""Chooses values as a tester would: to a shape, and by the dice where the shape is silent."""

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
    ONE = auto()
    MANY = auto()  # which share what the sums allow
    MIXED = auto()  # many, of which the first takes all that it can


class Shape(NamedTuple):
    """A kind of input. None leaves a choice to the dice."""

    name: str
    text: str = ""
    numbers: Numbers | None = Numbers.RANDOM
    words: Words | None = Words.RANDOM
    form: Form | None = Form.RANDOM
    shuffle: bool | None = True  # a graph's labels and edges
    tests: Tests | None = Tests.ONE
    alternative: int | None = -1  # the one that most lines take; -1 for none
    only_high: str = ""  # of a few lone numbers, the one that is large


class Reach(NamedTuple):
    """How large an input may be."""

    caps: Mapping[str, int]  # the most for a size, a word's length or a lone value
    full: bool  # each size is as large as it can be
    near: int  # how far from an end a value counts as near it
    wide: bool = True  # values may be large, however small the input


_NUMBERS = [*Numbers, *[Numbers.SMALL] * 5, *[Numbers.RANDOM] * 2, Numbers.FEW, Numbers.ENDS]
_NUMBERS += [Numbers.ANY_LENGTH] * 2
_WORDS = [*Words, *[Words.RANDOM] * 2, *[Words.TWO] * 3]
_FORMS = [*Form, *[Form.RANDOM] * 4]
_TRIES = 40


class ValueChooser:
    """The choices for one input. Each is counted on the `meter` before it takes up memory."""

    def __init__(
        self, description: Description, roles: Roles, shape: Shape, reach: Reach, rng: Random
    ) -> None:
        self._domains, self._roles, self._shape = description.domains, roles, shape
        self._reach, self.rng, self.meter = reach, rng, Meter()
        self._rolled: dict[tuple[str, int], Any] = {}
        self.tests = self._choice(shape.tests, [*Tests])
        self._form = self._choice(shape.form, _FORMS)

    def _choice(self, given: T | None, options: list[T], name: str = "") -> T:
        """The dice are rolled once for a name, which as often as not follows the others."""
        if given is not None:
            return given
        if (key := (name, id(options))) not in self._rolled:
            follows = name and self.rng.random() < 0.5
            self._rolled[key] = self._choice(None, options) if follows else self.rng.choice(options)
        found: T = self._rolled[key]
        return found

    def alternative(self, possible: list[int], line: int) -> int:
        if (key := ("", line)) not in self._rolled:
            given = self._shape.alternative
            self._rolled[key] = self.rng.choice([-1, -1, *possible]) if given is None else given
        if self._rolled[key] in possible and self.rng.random() < 0.9:
            return int(self._rolled[key])
        return possible[int(self.rng.random() * len(possible))]

    def one(self, name: str, low: int, high: int, values: Values) -> int:
        """A single number, or the length of a word."""
        roles, domain = self._roles, self._domains[name]
        if domain.letters:
            return self._size(name, low, high, values)
        if name in roles.sizes:
            number = self._size(name, low, high, values)
        elif name in roles.many or not self._reach.full:
            return self.numbers(name, low, high, 1)[0]
        else:
            number = self._lone(name, low, high)
        self.meter.numbers(domain, number, number)
        return number

    def _lone(self, name: str, low: int, high: int) -> int:
        """A number of one of the largest inputs, which is neither a size nor one of many."""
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
            return (low + high) // 2  # the k of `k: 1..n` costs most half way
        is_random = self._shape.name == "random"
        return self.rng.randint(high - (high - low) // 16, high) if is_random else high

    def _size(self, name: str, low: int, high: int, values: Values) -> int:
        if name in self._roles.tests and self.tests is Tests.ONE:
            return min(max(low, 1), high)
        if (wish := self._graph_size(name, values)) is not None:
            return min(max(low, wish), high)
        if (cap := self._reach.caps.get(name)) is not None:
            high = min(high, max(cap, low if self._reach.full else low + cap // 2))
        return high if self._reach.full or self.rng.random() < 0.4 else self.rng.randint(low, high)

    def _graph_size(self, name: str, values: Values) -> int | None:
        """A tree's form wants a tree's count of edges, and a dense graph few nodes."""
        for graph, repeat in self._roles.graphs:
            if graph.tree or len(repeat.times.names) != 1 or repeat.times.names & graph.high.names:
                continue
            (edges,) = repeat.times.names
            if name == edges and self._form.is_tree and graph.high.names <= values.keys():
                return int(graph.high.value(values) - graph.low.value(values))
            if name in graph.high.names and self._form is Form.DENSE:
                most = self._roles.tops.get(edges, 0)
                return (
                    3 + math.isqrt(8 * max(min(most, self._reach.caps.get(edges, most)), 0))
                ) // 2
        return None

    def numbers(
        self, name: str, low: int, high: int, count: int, distinct: bool = False
    ) -> list[int]:
        domain = self._domains[name]
        if low > high or (distinct and high - low + 1 < count):
            raise Stuck.on(domain.rule)
        if domain.parents:
            self.meter.numbers(domain, low, high, count)
            shuffle = self._choice(self._shape.shuffle, [True, True, False])
            return [low + p for p in graphs.parents(self.rng, self._form, count + 1, shuffle)]
        near = self._reach.near * 10 ** (domain.digits and self.rng.randint(0, domain.digits))
        if not self._reach.wide:
            low, high = sequences.near_zero(low, high, near + count * distinct)
        pattern = self._choice(self._shape.numbers, _NUMBERS, name)
        if pattern is Numbers.SPREAD:
            pattern = self._spread(name, domain)
        self.meter.numbers(domain, *sequences.extent(pattern, low, high, count, near), count)
        if distinct:
            return sequences.distinct_numbers(self.rng, pattern, low, high, count)
        return sequences.numbers(self.rng, pattern, low, high, count, near)

    def _spread(self, name: str, domain: Domain) -> Numbers:
        many = self._roles.many
        if domain.low.names & many or any(name in self._domains[n].high.names for n in many):
            return Numbers.HIGHEST
        if domain.high.names & many or any(name in self._domains[n].low.names for n in many):
            return Numbers.LOWEST
        return Numbers.RANDOM

    def word(self, name: str, length: int) -> str:
        assert (letters := self._domains[name].letters)
        pattern = self._choice(self._shape.words, _WORDS, name)
        self.meter.word(letters, length)
        return sequences.word(self.rng, pattern, letters, length)

    def words(self, name: str, low: int, high: int, count: int) -> list[Value]:
        domain, seen = self._domains[name], set()
        assert domain.letters
        found: list[Value] = []
        for _ in range(count):
            word = self.word(name, self._size(name, low, high, {}))
            for _ in range(_TRIES if domain.distinct else 0):
                if word not in seen:
                    break
                length = self.rng.randint(low, min(high, len(word) + 4))
                word = sequences.word(self.rng, Words.RANDOM, domain.letters, length)
            seen.add(word)
            found.append(word)
        return found

    def edges(self, graph: Graph, nodes: int, count: int) -> graph_rules.Edges:
        found = graphs.edges(self.rng, graph, self._form, nodes, count)
        if self._choice(self._shape.shuffle, [True, True, False]):
            found = graphs.shuffled(self.rng, graph, found, nodes)
        # Rules such as `v: u+1..n` say which end of an edge comes first.
        first, second = graph.ends
        if first in self._domains[second].names:
            is_rising = first in self._domains[second].low.names
            return [(u, v) if (u < v) == is_rising else (v, u) for u, v in found]
        return found
