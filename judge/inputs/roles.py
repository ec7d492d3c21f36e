"""What each name of a description is for, which tells a tester how to vary it."""

from collections.abc import Sequence

from judge.inputs import feasibility
from judge.inputs.description import Description, Graph, Item, Repeat, fields, repeats


class Roles:
    def __init__(self, description: Description) -> None:
        items, domains = description.items, description.domains
        self._description = description
        self.graphs: list[tuple[Graph, Repeat]] = [(g, r) for r in repeats(items) for g in r.graphs]
        counts = [r.times for r in repeats(items)] + [f.length for f in fields(items) if f.length]
        counts += [domain.high for domain in domains.values() if domain.letters]
        counts += [graph.high for graph, _ in self.graphs]
        # Those that say how long the input is.
        self.sizes = {name for count in counts for name in count.names if name in domains}

        # Those that only count tests: blocks that have sizes of their own.
        outer = [repeat.times for repeat in repeats(items) if self.holds_tests(repeat)]
        others = {name for count in counts if count not in outer for name in count.names}
        self.tests = {name for count in outer for name in count.names & self.sizes} - others

        # Those that are one of many, in an array or in the lines of a repeat.
        tables = [repeat for repeat in repeats(items) if not self.holds_tests(repeat)]
        self.many = {field.name for field in fields(items) if field.length}
        self.many |= {field.name for repeat in tables for field in fields(repeat.body)}
        self.many |= {n for n, domain in domains.items() if domain.is_joint}
        self.many |= {name for graph, _ in self.graphs for name in graph.ends}

        walk = feasibility.Walk(description)
        walk.rest((), items, feasibility.allowances(description))
        self.tops = {name: int(top) for name, top in walk.tops.items()}
        self.too_long = sorted(walk.too_long)

    def holds_tests(self, repeat: Repeat) -> bool:
        return any(
            (field.name in self.sizes and not field.unwritten)
            or (field.adds_to and self._description.domains[field.name].letters)
            for field in fields(repeat.body)
        )

    def leading(self) -> list[str]:
        """The names that make an input large, the largest first. Without sizes, the lone values."""
        domains = self._description.domains
        words = {
            name for name, domain in domains.items() if domain.letters and not domain.high.names
        }
        long = {name for name in words if self.tops.get(name, 0) > 1000}
        lone = {name for name, domain in domains.items() if not domain.choices} - self.many
        names = (self.sizes - self.tests) | long or lone - self.tests or self.tests
        order = dict.fromkeys(f.name for f in fields(self._description.items) if f.name in names)
        return sorted(order, key=lambda name: -self.tops.get(name, 0))


def defined(items: Sequence[Item]) -> set[str]:
    return {field.name for field in fields(items)}
