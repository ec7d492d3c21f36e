"""Checks the rules on a whole array or column, such as `distinct` or `tree`, once it is read.

Each function raises Invalid. `end` is the last line that was read, which is named for a fault that
has no line of its own.
"""

from collections.abc import Mapping
from typing import NamedTuple

from judge.inputs import graph_rules, numerals, tokens
from judge.inputs.arithmetic import Values
from judge.inputs.description import Domain, Graph, Invalid, Points, Value
from judge.names import count_text


class Column(NamedTuple):
    """The values of one variable, and the line of each. An array has no lines."""

    values: list[Value]
    lines: list[int] | range


def check(name: str, domain: Domain, column: Column, values: Values, end: int) -> None:
    """Checks one variable's order, and that it is distinct, a permutation or a tree's parents."""
    if found := tokens.out_of_order(column.values, domain):
        line = column.lines[found[1]] if len(column.lines) > 1 else end
        raise Invalid(f"{name} {found[0]}", line, domain.rule)
    if domain.parents and domain.end_names <= values.keys():
        _check_parents(name, domain, column, values, end)
    if domain.complete and domain.end_names <= values.keys():
        low, high = domain.ends(values)
        if (count := len(column.values)) < high - low + 1:
            text = f"{name} has {count_text(count, 'value')}, too few for a permutation"
            raise Invalid(text, end, domain.rule)


def _check_parents(name: str, domain: Domain, column: Column, values: Values, end: int) -> None:
    root, last = domain.ends(values)
    if (count := len(column.values)) != last - root:
        text = f"{name} has {count_text(count, 'value')}, not one for each node but the root"
        raise Invalid(text, end, domain.rule)
    edges = list(enumerate(map(int, column.values), root + 1))
    if closing := graph_rules.cycle_closing_edges(edges, last if root in (0, 1) else None):
        text = f"{name} makes node {numerals.shown(edges[closing[0]][0], '')} its own ancestor"
        raise Invalid(text, column.lines[closing[0]] if column.lines else end, domain.rule)


def check_points(points: Points, columns: Mapping[str, Column]) -> None:
    first: dict[tuple[Value, ...], int] = {}
    lines = columns[points.names[-1]].lines
    rows = zip(*(columns[name].values for name in points.names), strict=True)
    for index, point in enumerate(rows):
        if (earlier := first.setdefault(point, index)) != index:
            text = f"{' '.join(points.names)} is the same as on line {lines[earlier]}"
            raise Invalid(text, lines[index], points.rule)


def check_graph(graph: Graph, columns: Mapping[str, Column], values: Values, end: int) -> None:
    first, second = (columns[name] for name in graph.ends)
    edges: graph_rules.Edges = list(zip(first.values, second.values, strict=True))  # type: ignore[arg-type]
    low, high = int(graph.low.value(values)), int(graph.high.value(values))
    if found := graph_rules.fault(graph, edges, low, high):
        raise Invalid(found[0], second.lines[found[1]] if edges else end, graph.rule, graph.advice)
