"""Gathers all that was learnt about the inputs, before any variable has a name."""

from collections.abc import Iterator

from judge.inputs.inference import relations
from judge.inputs.inference.columns import Type
from judge.inputs.inference.graph_properties import Graph, graph_of
from judge.inputs.inference.layout import Term, Variable, repeats
from judge.inputs.inference.line_forms import Format
from judge.inputs.inference.properties import Properties, Source, properties_of


class Structure:
    """A format, with the properties of its variables, its graphs and its sizes."""

    def __init__(self, format: Format, source: Source) -> None:
        self.format, self.source = format, source
        self.repeats = repeats(format.layout)
        # The repeats of a single line, and the graphs among them, by that line.
        self.tables = {line: one for one in self.repeats if (line := one.only_line) is not None}
        self.properties = {
            column.variable: Properties()
            if column.type is Type.DECIMAL
            else properties_of(column, self.tables.get(column.variable.line), source)
            for column in format.columns
        }
        if source is Source.SAMPLES:
            relations.add_usual(format, self.tables, self.properties)
        self.graphs = dict(self._graphs())
        self.node_counts = {graph.nodes for graph in self.graphs.values()}
        # The variables that say how large an input is.
        self.sizes = format.counters() | self.node_counts | set(self._bounds_of_many_values())

    def graph_at(self, variable: Variable) -> Graph | None:
        """Returns the graph in which the variable is an end of an edge, if there is one."""
        return self.graphs.get(variable.line) if variable.column < 2 else None

    def _graphs(self) -> Iterator[tuple[int, Graph]]:
        array_lengths = {column.length for column in self.format.columns}
        for line, table in self.tables.items():
            only, *others = self.format.lines[line]
            if others or len(only.columns) < 2:
                continue
            u, v = only.columns[:2]
            if not (graph := graph_of(u, v, table.times, self.source)):
                continue
            are_ranges = Term(graph.nodes) in array_lengths and self.properties[v.variable].at_least
            if graph.is_tree or graph.words or not are_ranges:
                yield line, graph
                if self.source is Source.SAMPLES:
                    return  # Pairs that follow a graph are more likely queries than a second graph.

    def _bounds_of_many_values(self) -> Iterator[Variable]:
        """Yields the n of `a: 1..n`, where `a` is an array or a column of a table."""
        for column in self.format.columns:
            bound = self.properties[column.variable].at_most
            is_many = column.length or column.variable.line in self.tables
            if is_many and bound and bound.variable and bound.variable.line not in self.tables:
                yield bound.variable
