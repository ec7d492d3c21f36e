"""Gives each variable the name that a contestant would: n for a size, and u v for an edge."""

import itertools
from collections.abc import Callable, Collection

from judge.inputs.inference.columns import Column
from judge.inputs.inference.layout import Term, Variable
from judge.inputs.inference.line_forms import Alternative
from judge.inputs.inference.structure import Structure


class _Unnamed:
    """A variable that is about to be named, with what the recognisers in `ROLES` ask about it."""

    def __init__(
        self, column: Column, line: Alternative, structure: Structure, taken: Collection[str]
    ) -> None:
        self._column, self._structure, self._taken = column, structure, taken
        self.variable = variable = column.variable
        self.properties = structure.properties[variable]
        self._line = line
        self.is_node = bool(structure.graph_at(variable))
        self.is_on_an_edge = variable.line in structure.graphs
        self.is_size = variable in structure.sizes
        self.is_in_table = variable.line in structure.tables
        self.is_array = bool(column.length)
        self.is_alone = len(line.columns) == 1 and not line.keyword
        self.input_has_sizes = bool(structure.sizes)

    def is_list(self) -> bool:
        """Whether it is an array, or the only value of a repeated line."""
        return self.is_array or (self.is_in_table and self.is_alone)

    def counts_tests(self) -> bool:
        blocks = (one for one in self._structure.repeats if one.only_line is None)
        is_header = self.variable.line == 0 and self.is_alone
        return is_header and any(block.times == Term(self.variable) for block in blocks)

    def counts_queries(self) -> bool:
        """Queries are a table with alternatives, or one that follows the data that n counts."""
        structure, own_line = self._structure, self.variable.line
        for line, table in structure.tables.items():
            if table.times == Term(self.variable) and line not in structure.graphs:
                follows_data = "n" in self._taken and (line > own_line + 1 or own_line > 1)
                if follows_data or len(structure.format.lines[line]) > 1:
                    return True
        return False

    def leads_the_input(self) -> bool:
        is_only_one = len(self._structure.format.columns) == 1
        return is_only_one or (self.input_has_sizes and self.variable == Variable(0, 0))

    def starts_a_range(self) -> bool:
        bounds = (self._structure.properties[c.variable].at_least for c in self._line.columns)
        return any(bound and bound.variable == self.variable for bound in bounds)


# The first role that fits a variable gives the names that it may take, the best first.
ROLES: tuple[tuple[Callable[[_Unnamed], object], str], ...] = (
    (lambda it: it.is_node and it.variable.column == 0, "u"),
    (lambda it: it.is_node, "v"),
    (lambda it: it.variable.is_word, "s w z"),
    (lambda it: it.is_list() and it.properties.is_permutation, "p a b c d"),
    (lambda it: it.is_list(), "a b c d e f"),
    (lambda it: it.is_size and it.is_in_table, "k c d"),
    (lambda it: it.counts_tests(), "t"),
    (lambda it: it.counts_queries(), "q m k"),
    (lambda it: it.is_size, "n m k c d"),
    (lambda it: not it.is_in_table and it.leads_the_input(), "n"),
    (lambda it: not it.is_in_table and it.input_has_sizes, "k x y z c d"),
    (lambda it: not it.is_in_table, "a b c d e f g h"),
    (lambda it: it.is_on_an_edge, "w c d"),
    (lambda it: it.properties.at_least, "r"),
    (lambda it: it.starts_a_range(), "l"),
    (lambda it: it.variable.keyword and it.properties.at_most, "i j x y z"),
    (lambda it: True, "x y z w c d e f"),
)


def name_for(
    column: Column, line: Alternative, structure: Structure, taken: Collection[str]
) -> str:
    unnamed = _Unnamed(column, line, structure, taken)
    return first_free(next(names for fits, names in ROLES if fits(unnamed)).split(), taken)


def first_free(names: list[str], taken: Collection[str]) -> str:
    """Returns the first of the names that is free, or else a numbered one such as x2."""
    numbered = (f"{names[0]}{number}" for number in itertools.count(2))
    return next(name for name in itertools.chain(names, numbered) if name not in taken)
