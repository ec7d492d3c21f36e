"""Works out what each variable is for, which tells the generator how to vary it."""

import contextlib
from collections.abc import Sequence

from judge.inputs import feasibility
from judge.inputs.description import INDEX, Description, Graph, Item, Repeat, fields, repeats
from judge.inputs.lookups import name_of
from judge.inputs.traits import Kind

_MOST_POSITIONS = 10**7  # A solution keeps no array that is longer.


class Roles:
    """Sorts the variables of a description by their purpose.

    `sizes` say how long the input is: they count lines, values, letters or nodes. `tests` are the
    sizes that only count tests. `many` are the variables that have many values, in an array or a
    column. Any other variable is called a scalar. `tops` holds an upper bound for each variable,
    and `too_long` lists those whose rules allow more digits than a number may have. `needs` holds
    the least that any input uses of each allowance.

    `columns` and `scalars` list the numbers that are free to follow a pattern, so no size and no
    part of a graph is among them. `lengths` are the sizes and the `words`. The `rivals` of one are
    those with which it shares a limit, as `n` and `m` do under `sum n*m: 1e6`. One that is
    `squeezed` has that limit in its own bound, as in `m: 1..1e6/n`.
    """

    def __init__(self, description: Description) -> None:
        items, domains = description.items, description.domains
        self._description = description
        self.graphs: list[tuple[Graph, Repeat]] = [(g, r) for r in repeats(items) for g in r.graphs]
        counts = description.counts() + [graph.high for graph, _ in self.graphs]
        self.sizes = {name_of(name) for count in counts for name in count.names} & domains.keys()
        for total in (total for field in fields(items) for total in field.totals):
            if total.least and not total.counted and total.of.names & self.sizes:
                self.sizes |= total.least.names & domains.keys()  # As the m of `sum k: m..m`.

        outer = [repeat.times for repeat in repeats(items) if self.holds_tests(repeat)]
        others = {name for count in counts if count not in outer for name in count.names}
        self.tests = {name for count in outer for name in count.names & self.sizes} - others

        tables = [repeat for repeat in repeats(items) if not self.holds_tests(repeat)]
        self.many = {field.name for field in fields(items) if field.length}
        self.many |= {field.name for repeat in tables for field in fields(repeat.body)}
        self.many |= {n for n, domain in domains.items() if domain.is_joint}
        self.many |= {name for graph, _ in self.graphs for name in graph.ends}

        check = feasibility.IntervalCheck(description)
        self.needs = check.needs((), items, feasibility.allowances(description))
        self.tops = {name: int(top) for name, top in check.tops.items()}
        self.too_long = sorted(check.too_long)

        self.names = list(dict.fromkeys(field.name for field in fields(items)))  # in their order
        self.words = [name for name in self.names if domains[name].letters]
        self.lengths = self.sizes | set(self.words)
        ends = {name for graph, _ in self.graphs for name in graph.ends}
        numbers = [n for n in self.names if n not in self.lengths | ends and not domains[n].parents]
        self.columns = [name for name in numbers if name in self.many]
        self.scalars = [name for name in numbers if name not in self.many]

        # As in `p: 1..index`, where each node's parent is any of the nodes before it.
        self.earlier_nodes = {
            name
            for name in self.columns
            if domains[name].high.names == {INDEX} - domains.keys() != set()
            and not (domains[name].low.names or domains[name].high.powers)
        }
        self.has_trees = bool(self.graphs or self.earlier_nodes)
        self.has_trees |= any(domain.parents for domain in domains.values())
        self.squeezed = {name: found for name in self.lengths if (found := self._squeezers(name))}
        shared = [total.of.names for total in description.sums]
        shared += [frozenset({name, *others}) for name, others in self.squeezed.items()]
        self.rivals = {
            name: rivals
            for name in self.names
            if name in self.lengths
            and (
                rivals := {n for names in shared if name in names for n in names}
                & self.lengths - {name}
            )
        }

    def _squeezers(self, name: str) -> set[str]:
        """Returns the sizes that leave this one less room as they grow, as in `m: 1..1e6/n`."""
        high, found = self._description.domains[name].high, set()
        for other in high.names & self.sizes:
            with contextlib.suppress(ArithmeticError, KeyError):
                halved = {**self.tops, other: self.tops[other] // 2}
                if high.value(halved) > high.value({**self.tops}):
                    found.add(other)
        return found

    def kind_of(self, name: str) -> Kind:
        """Returns the kind of trait that chooses a number variable's values."""
        if name in self.lengths:
            return Kind.SIZE
        return Kind.NUMBERS if name in self.many else Kind.SCALAR

    def holds_tests(self, repeat: Repeat) -> bool:
        """Whether each round is a whole test: it has its own size, or a word that a sum limits."""
        return any(
            (field.name in self.sizes and not (field.unwritten or field.kept))
            or (field.adds_to and self._description.domains[field.name].letters)
            for field in fields(repeat.body)
        )

    def leading(self) -> list[str]:
        """Lists the variables that make an input large, the largest first.

        These are its sizes and long words, and the scalars that bound a column of positions, as
        `n` does in `u v: 1..n`. If it has no size and no long word, they are its scalars.
        """
        domains = self._description.domains
        words = {
            name for name, domain in domains.items() if domain.letters and not domain.high.names
        }
        long = {name for name in words if self.tops.get(name, 0) > 1000}
        scalars = {name for name, domain in domains.items() if not domain.choices} - self.many
        bounds = {name for column in self.columns for name in domains[column].high.names}
        spans = {n for n in bounds & set(self.scalars) if self.tops.get(n, 0) <= _MOST_POSITIONS}
        sizes = (self.sizes - self.tests) | long
        names = sizes | spans if sizes else scalars - self.tests or self.tests
        order = (name for name in self.names if name in names)
        return sorted(order, key=lambda name: -self.tops.get(name, 0))


def defined(items: Sequence[Item]) -> set[str]:
    """Returns the names of the variables that these lines and repeats hold."""
    return {field.name for field in fields(items)}
