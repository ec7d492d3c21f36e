"""Chooses the single numbers of an input: its sizes, the lengths of its words, and its scalars.

Each is chosen in the range that the earlier values leave. So a few levels say how a shared limit is
split. Under `sum n*m: 900`, `n` at its lowest gives a wide grid, at its highest a tall one, and at
its usual level a square one; `m` takes what is left.
"""

import math
from collections.abc import Mapping
from fractions import Fraction
from random import Random
from typing import NamedTuple

from judge.inputs import feasibility, special_numbers
from judge.inputs.arithmetic import Values
from judge.inputs.description import Description
from judge.inputs.graphs import Form
from judge.inputs.roles import Roles
from judge.inputs.special_numbers import Special
from judge.inputs.traits import Constant, Level, Option, Tests


class Reach(NamedTuple):
    """How large an input may be."""

    caps: Mapping[str, int]  # By name, the maximum of a size, a word's length or a scalar.
    full: bool  # Whether sizes follow the shape. If not, they are random.
    near: int  # How far from an end of its range a value still counts as near that end.
    wide: bool = True  # Whether values may be large, however small the input is.
    share: Fraction = Fraction(1)  # How much of each limit that sizes share may be used.


class Levels:
    def __init__(
        self,
        description: Description,
        roles: Roles,
        reach: Reach,
        rng: Random,
        tests: Tests,
        form: Form,
    ) -> None:
        self._domains, self._sums, self._roles = description.domains, description.sums, roles
        self._reach, self._rng, self._tests, self._form = reach, rng, tests, form

    def size(self, name: str, option: Option, low: int, high: int, values: Values) -> int:
        """Picks a count or a length, up to its cap. The rule's lower bound outranks the cap."""
        reach, rng = self._reach, self._rng
        if name in self._roles.tests and self._tests is Tests.ONE:
            return min(max(low, 1), high)
        if option is Level.USUAL and (preferred := self._graph_size(name, values)) is not None:
            return min(max(low, preferred), high)
        if name in self._roles.squeezed and reach.share < 1:
            bound = self._domains[name].high.span(values | self._spans(values))[1]
            high = min(high, max(low, math.ceil(bound * reach.share)))
        if (cap := reach.caps.get(name)) is not None:
            high = min(high, max(cap, low if reach.full else low + cap // 2))
        if not reach.full:
            return high if rng.random() < 0.4 else rng.randint(low, high)
        if option is Level.USUAL:
            return self._even_share(name, low, high, values)
        return self._at(option, low, high)

    def scalar(self, name: str, option: Option, low: int, high: int) -> int:
        """Picks a number that is neither a size nor one of many."""
        domain = self._domains[name]
        if name in self._reach.caps:
            high = max(low, min(high, self._reach.caps[name] * 10**domain.digits))
        if option is Level.USUAL:
            # With `k: 1..n`, most programs are slowest at k = n/2.
            option = Level.HALF if domain.high.names & self._roles.sizes else Level.NEAR_HIGHEST
        return self._at(option, low, high)

    def _at(self, option: Option, low: int, high: int) -> int:
        number = high
        match option:
            case Level.LOWEST:
                number = low
            case Level.HALF:
                number = (low + high) // 2
            case Level.ROOT:
                number = math.isqrt(max(high, 0))
            case Level.LOGARITHM:
                number = high.bit_length()
            case Level.NEAR_HIGHEST:
                number = self._rng.randint(high - (high - low) // 16, high)
            case Constant(value):
                number = value
            case Special():
                number = next(iter(special_numbers.pool(option, low, high, 1)), high)
        return min(max(number, low), high)

    def _even_share(self, name: str, low: int, high: int, values: Values) -> int:
        """Returns the largest size that lets each of its later rivals be as large.

        A rival whose own maximum is smaller needs only that.
        """
        roles = self._roles
        if not (waiting := roles.rivals.get(name, set()) - values.keys()):
            return high

        def leaves_room(size: int, _: int) -> bool:
            wanted = {rival: min(size, roles.tops.get(rival, 0)) for rival in waiting}
            tried = self._spans(values) | values | wanted | {name: size}
            sums = (total for total in self._sums if name in total.of.names and total.key in values)
            bounds = ((self._domains[n].high, wanted[n]) for n in waiting if n in roles.squeezed)
            return all(total.of.span(tried)[0] <= values[total.key] for total in sums) and all(
                bound.span(tried)[1] * self._reach.share >= needed for bound, needed in bounds
            )

        return feasibility.narrowed(low, high, leaves_room)[1] if leaves_room(low, high) else low

    def _spans(self, values: Values) -> Values:
        """Returns a span for each variable that has no value yet."""
        return {name: (0, top) for name, top in self._roles.tops.items() if name not in values}

    def _graph_size(self, name: str, values: Values) -> int | None:
        """Returns the count of nodes or edges that the graph's form calls for, if it has one.

        A graph in the form of a tree needs one edge fewer than it has nodes. A dense graph needs
        the fewest nodes n for which n(n-1)/2 exceeds the largest count of edges. A band or a grid
        needs two edges for each node, and a hub three for two.
        """
        for graph, repeat in self._roles.graphs:
            if graph.tree or len(repeat.times.names) != 1 or repeat.times.names & graph.high.names:
                continue
            (edges,) = repeat.times.names
            if name == edges and self._form.is_tree and graph.high.names <= values.keys():
                return int(graph.high.value(values) - graph.low.value(values))
            if (
                name in graph.high.names
                and not self._form.is_tree
                and self._form is not Form.RANDOM
            ):
                allowed = self._roles.tops.get(edges, 0)
                most_edges = max(min(allowed, self._reach.caps.get(edges, allowed)), 0)
                if self._form is Form.DENSE:
                    return (3 + math.isqrt(8 * most_edges)) // 2
                nodes = 2 * most_edges // 3 + 2 if self._form is Form.HUB else most_edges // 2
                return min(nodes, self._reach.caps.get(name, most_edges))
        return None
