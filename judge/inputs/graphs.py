"""Generates trees and graphs, in the forms that break programs.

A graph starts as a tree of the chosen form, if it must be connected or the form is a tree, and
random edges are then added. Nodes are numbered from 0, and every parent is below its children. In a
DAG, every added edge also goes from a lower node to a higher one, so no cycle can arise. `numbered`
may then hide that order.
"""

import itertools
import math
from enum import Enum
from random import Random

from judge.inputs import draws
from judge.inputs.description import Graph
from judge.inputs.feasibility import Stuck
from judge.inputs.graph_rules import Edges

_GRID_WIDTH = 10  # A long and narrow grid is the usual input against queue-based shortest paths.


class Form(Enum):
    """A member's value is what a report calls it."""

    RANDOM = "a random graph"
    PATH = "a path"
    STAR = "a star"
    CATERPILLAR = "a caterpillar"
    BINARY = "a binary tree"
    BROOM = "a path that ends in a star"
    FORK = "two long paths from one root"
    SPIDER = "a star of long paths"
    SPARSE = "a random tree"
    DENSE = "a dense graph"  # Like RANDOM, but on as few nodes as can hold the edges.
    BAND = "a chain of triangles"  # Each node is joined to the last few, so there are many paths.
    GRID = "a narrow grid"
    HUB = "a path whose nodes all lead to one hub"  # The hub has as many edges out.

    @property
    def is_tree(self) -> bool:
        return self not in (Form.RANDOM, Form.DENSE, Form.BAND, Form.GRID, Form.HUB)


class Numbering(Enum):
    """How a graph is written, compared with how it was made."""

    SHUFFLED = "shuffled"
    IN_ORDER = "numbered in order"
    BACKWARDS = "numbered backwards"
    LAST_EDGE_FIRST = "with its last edge first"
    TURNED = "with each edge turned round"
    EDGES_SHUFFLED = "with its edges shuffled"


def edges(rng: Random, graph: Graph, form: Form, nodes: int, count: int) -> Edges:
    """Makes `count` edges. Raises Stuck if the rule allows no graph of that size."""
    least, most = graph.edge_counts(nodes, nodes)
    if nodes < 0 or not least <= count <= most:
        raise Stuck.on(graph.rule)
    is_forest = graph.acyclic and not graph.directed
    found: Edges = []
    if form in (Form.BAND, Form.GRID):
        found = _local_edges(form, nodes, count, path_first=graph.connected or is_forest)
    elif form is Form.HUB and not is_forest:
        found = _hub_edges(nodes, count)
    elif graph.connected or form.is_tree:
        found = _tree(rng, form, min(nodes, count + 1))
    elif is_forest:
        found = rng.sample(_tree(rng, form, min(nodes, 2 * count + 1)), count)
    return found + _random_edges(rng, graph, nodes, count - len(found), found)


def numbered(rng: Random, graph: Graph, numbering: Numbering, found: Edges, nodes: int) -> Edges:
    match numbering:
        case Numbering.SHUFFLED:
            return _shuffled(rng, graph, found, nodes)
        case Numbering.BACKWARDS:
            return [(nodes - 1 - u, nodes - 1 - v) for u, v in found]
        case Numbering.LAST_EDGE_FIRST:
            return found[::-1]
        case Numbering.TURNED:
            return [(v, u) for u, v in found]
        case Numbering.EDGES_SHUFFLED:
            return rng.sample(found, len(found))
    return found


def _shuffled(rng: Random, graph: Graph, found: Edges, nodes: int) -> Edges:
    """Relabels the nodes and reorders the edges. Undirected edges are also turned at random."""
    labels: list[int] | dict[int, int]
    if nodes > 2 * len(found):  # Most nodes have no edge, and there may be too many to list.
        used = sorted(set(itertools.chain(*found)))
        labels = dict(zip(used, rng.sample(range(min(nodes, 1 << 62)), len(used)), strict=True))
    else:
        labels = list(range(nodes))
        draws.shuffle(rng, labels)
    turned, fraction = 0 if graph.directed and not graph.tree else 0.5, rng.random
    found = [
        (labels[v], labels[u]) if fraction() < turned else (labels[u], labels[v]) for u, v in found
    ]
    draws.shuffle(rng, found)
    return found


def parents(rng: Random, form: Form, numbering: Numbering, nodes: int) -> list[int]:
    """Returns the parent of each node from 1, in a tree whose root is 0."""
    labels = list(range(nodes))
    if numbering is Numbering.SHUFFLED:
        labels[1:] = rng.sample(labels[1:], nodes - 1)
    elif numbering is Numbering.BACKWARDS:
        labels[1:] = reversed(labels[1:])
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
        case Form.BROOM:
            return [(min(child, spine) - 1, child) for child in children]
        case Form.SPIDER | Form.FORK:
            legs = 2 if form is Form.FORK else math.isqrt(nodes)
            return [(max(child - legs, 0), child) for child in children]
    return [(int(fraction() * child), child) for child in children]


def _local_edges(form: Form, nodes: int, count: int, path_first: bool) -> Edges:
    """Makes up to `count` edges, each of which joins a node to one a few places before it."""
    widest = max(2, math.ceil(count / max(nodes, 1)))
    steps = (1, _GRID_WIDTH) if form is Form.GRID else range(1, widest + 1)
    path = ((v - 1, v) for v in range(1, nodes if path_first else 0))
    others = ((v - step, v) for v in range(nodes) for step in steps[path_first:] if step <= v)
    return list(itertools.islice(itertools.chain(path, others), count))


def _hub_edges(nodes: int, count: int) -> Edges:
    """Makes up to `count` edges: from a path's nodes to a hub, from it to all others, and the path.

    With weights that fall steeply in that order, each node of the path finds a shorter way to the
    hub. Dijkstra's algorithm then scans the hub again for each, unless it skips stale entries.
    """
    hub = max(1, min((nodes - 1) // 2, count - nodes + 2))
    spokes = ((node, hub) for node in range(min(hub, nodes - 1)))
    outward = ((hub, node) for node in range(hub + 1, nodes))
    path = ((node - 1, node) for node in range(1, hub))
    return list(itertools.islice(itertools.chain(spokes, outward, path), count))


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
    while missing := count - len(found):
        ends = iter(draws.uniform(rng, 0, nodes - 1, 2 * missing))
        for u, v in zip(ends, ends, strict=True):
            edge = (v, u) if rising and v < u else (u, v)
            if u == v and (graph.simple or graph.acyclic) or graph.simple and edge in seen:
                continue
            seen.add(edge)
            found.append(edge)
    return found
