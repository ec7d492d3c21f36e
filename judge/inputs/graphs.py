"""Generates trees and graphs, in the forms that break programs.

A graph starts as a tree of the chosen form, if it must be connected or the form is a tree, and
random edges are then added. Nodes are numbered from 0, and every parent is below its children. In a
DAG, every added edge also goes from a lower node to a higher one, so no cycle can arise. `shuffled`
then hides that order.
"""

import itertools
from enum import Enum, auto
from random import Random

from judge.inputs.description import Graph
from judge.inputs.feasibility import Stuck
from judge.inputs.graph_rules import Edges


class Form(Enum):
    RANDOM = auto()
    DENSE = auto()  # Like RANDOM, but on as few nodes as can hold the edges.
    SPARSE = auto()  # A random tree.
    PATH = auto()
    STAR = auto()
    CATERPILLAR = auto()
    BINARY = auto()

    @property
    def is_tree(self) -> bool:
        return self not in (Form.RANDOM, Form.DENSE)


def edges(rng: Random, graph: Graph, form: Form, nodes: int, count: int) -> Edges:
    """Makes `count` edges. Raises Stuck if the rule allows no graph of that size."""
    least, most = graph.edge_counts(nodes, nodes)
    if nodes < 0 or not least <= count <= most:
        raise Stuck.on(graph.rule)
    is_forest = graph.acyclic and not graph.directed
    found: Edges = []
    if graph.connected or form.is_tree:
        found = _tree(rng, form, min(nodes, count + 1))
    elif is_forest:
        found = rng.sample(_tree(rng, form, min(nodes, 2 * count + 1)), count)
    return found + _random_edges(rng, graph, nodes, count - len(found), found)


def shuffled(rng: Random, graph: Graph, found: Edges, nodes: int) -> Edges:
    """Relabels the nodes and reorders the edges. Undirected edges are also turned at random."""
    used = sorted(set(itertools.chain(*found))) if nodes > len(found) + 1 else range(nodes)
    labels = dict(zip(used, rng.sample(range(min(nodes, 1 << 62)), len(used)), strict=True))
    rng.shuffle(found)
    turned, fraction = 0 if graph.directed and not graph.tree else 0.5, rng.random
    return [
        (labels[v], labels[u]) if fraction() < turned else (labels[u], labels[v]) for u, v in found
    ]


def parents(rng: Random, form: Form, nodes: int, shuffle: bool) -> list[int]:
    """Returns the parent of each node from 1, in a tree whose root is 0."""
    labels = [0, *rng.sample(range(1, nodes), nodes - 1)] if shuffle else range(nodes)
    found = [0] * nodes
    for parent, child in _tree(rng, form, nodes):
        found[labels[child]] = labels[parent]
    return found[1:]


def _tree(rng: Random, form: Form, nodes: int) -> Edges:
    children, spine, fraction = range(1, nodes), (nodes + 1) // 2, rng.random
    match form:
        case Form.PATH:
            return [(child - 1, child) for child in children]
        case Form.STAR:
            return [(0, child) for child in children]
        case Form.BINARY:
            return [((child - 1) // 2, child) for child in children]
        case Form.CATERPILLAR:
            return [(v - 1 if v < spine else int(fraction() * spine), v) for v in children]
    return [(int(fraction() * child), child) for child in children]


def _random_edges(rng: Random, graph: Graph, nodes: int, count: int, taken: Edges) -> Edges:
    """Draws `count` more random edges.

    It rejects the edges that the rule forbids. In a dense simple graph most would be rejected, so
    there it samples from the list of all the free pairs.
    """
    if not count:
        return []
    rising, seen = graph.acyclic or not graph.directed, set(taken)
    if graph.simple and 4 * (count + len(taken)) > nodes * nodes:
        pairs = (itertools.combinations if rising else itertools.permutations)(range(nodes), 2)
        return rng.sample([(u, v) for u, v in pairs if (u, v) not in seen], count)
    found: Edges = []
    while len(found) < count:
        u, v = rng.randrange(nodes), rng.randrange(nodes)
        edge = (v, u) if rising and v < u else (u, v)
        if u == v and (graph.simple or graph.acyclic) or graph.simple and edge in seen:
            continue
        seen.add(edge)
        found.append(edge)
    return found
