"""Decides whether the first two columns of a table are the edges of a graph, and of what kind.

They may be edges if one earlier variable bounds both. Each kind of graph is then checked by the
validator's own `graph_rules`, so a guess and its validation cannot disagree.
"""

from typing import NamedTuple

from judge.inputs import graph_rules, read_rule
from judge.inputs.description import Rule
from judge.inputs.inference.columns import Column, Type
from judge.inputs.inference.layout import Term, Variable
from judge.inputs.inference.properties import Source, passes, upper_bound

# The strictest kind comes first, and the first that holds is claimed.
_KINDS = (
    ("simple", "acyclic"),
    ("simple", "acyclic", "directed"),
    ("simple",),
    ("simple", "directed"),
    ("acyclic", "directed"),
)
# What it takes to claim something from samples.
_EDGES_FOR_A_GRAPH = 3
_EDGES_FOR_A_KIND = 20
_GRAPHS_FOR_CONNECTED = 5


class Graph(NamedTuple):
    nodes: Variable  # It counts the nodes.
    first: int  # The number of the first node, 0 or 1.
    words: tuple[str, ...] = ()  # Those that follow `graph n` in its rule.
    is_tree: bool = False


def graph_of(u: Column, v: Column, times: Term | None, source: Source) -> Graph | None:
    """`times` is the count of the table that holds both columns."""
    if any(column.type is not Type.INTEGER or column.length for column in (u, v)):
        return None
    tables = list(passes(u.rows))
    graphs = [[(int(row.tokens[0]), int(row.tokens[1])) for row in rows] for rows in tables]
    edges = [edge for one in graphs for edge in one]
    if (lowest := min(map(min, edges))) < 0:
        return None
    earlier = [variable for variable in u.earlier if not variable.is_word]
    last = upper_bound(earlier, u.rows, list(map(max, edges)), lowest)
    if not (last and last.variable) or (lowest == 0 and not last.plus):
        return None
    graph = Graph(last.variable, first=min(lowest, 1))

    def holds(*words: str) -> bool:
        rule = read_rule.read_graph(Rule("u v", " ".join(("graph n", *words))))
        last_node = Term(graph.nodes, graph.first - 1)
        return not any(
            graph_rules.fault(rule, one, graph.first, last_node.at(rows[0]))
            for one, rows in zip(graphs, tables, strict=True)
        )

    is_one_fewer = times == Term(graph.nodes, -1)
    if is_one_fewer and source.is_enough(len(edges), _EDGES_FOR_A_GRAPH) and holds("connected"):
        return graph._replace(is_tree=True)
    if times == Term(graph.nodes) and not holds("simple", "connected"):
        return None  # It is more likely a pair of values for each of n things.
    if not source.is_enough(len(edges), _EDGES_FOR_A_KIND):
        return graph if len(edges) >= _EDGES_FOR_A_GRAPH and holds("simple") else None
    always_rise = all(a < b for a, b in edges)  # That makes any graph a DAG, so it shows nothing.
    kinds = (kind for kind in _KINDS if not (always_rise and "directed" in kind))
    words: tuple[str, ...] = next((kind for kind in kinds if holds(*kind)), ())
    if source.is_enough(len(graphs), _GRAPHS_FOR_CONNECTED) and holds("connected"):
        words = ("connected", *words)
    are_ranges = "simple" not in words and all(a <= b for a, b in edges)
    return graph._replace(words=words) if words and not are_ranges else None
