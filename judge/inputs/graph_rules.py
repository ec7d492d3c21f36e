"""Checks that a list of edges is the kind of graph that a rule asks for."""

from judge.inputs import numerals
from judge.inputs.description import Graph

Edges = list[tuple[int, int]]


def fault(graph: Graph, edges: Edges, low: int, high: int) -> tuple[str, int] | None:
    """Returns what is wrong with a graph on the nodes low to high, and the index of the edge."""
    nodes = high - low + 1
    is_forest = graph.tree or (graph.acyclic and not graph.directed)
    if graph.simple and not is_forest and (found := _repeated(edges, graph.directed)):
        return found
    if graph.connected and len(edges) < nodes - 1:
        return f"{len(edges):,} edges cannot connect {numerals.shown(nodes)} nodes", len(edges) - 1
    if is_forest or graph.connected:
        closers = cycle_closing_edges(edges, high if low >= 0 and high <= 4 * len(edges) else None)
        if is_forest and closers:
            u, v = edges[closers[0]]
            return f"{_named(u, v)} {'is a loop' if u == v else 'closes a cycle'}", closers[0]
        if graph.connected and (parts := nodes - len(edges) + len(closers)) > 1:
            return f"the graph falls into {numerals.shown(parts)} parts", len(edges) - 1
    if graph.acyclic and not is_forest and (index := _on_a_cycle(edges)) is not None:
        return f"{_named(*edges[index])} lies on a cycle", index
    return None


def _named(u: int, v: int) -> str:
    return f"the edge {numerals.shown(u, '')} {numerals.shown(v, '')}"


def _repeated(edges: Edges, directed: bool) -> tuple[str, int] | None:
    """Finds the first loop or repeated edge."""
    seen = set()
    for index, (u, v) in enumerate(edges):
        edge = (u, v) if directed or u < v else (v, u)
        if u == v or edge in seen:
            return f"{_named(u, v)} {'is a loop' if u == v else 'comes twice'}", index
        seen.add(edge)
    return None


def cycle_closing_edges(edges: Edges, highest: int | None) -> list[int]:
    """Returns the indices of the edges whose ends were already connected by earlier edges.

    It uses union-find with path halving. Every other edge joins two components, so the result also
    gives the number of components. If the nodes are 0 to `highest`, they are kept in a list, which
    is faster. Pass None if they may be negative or sparse.
    """
    parent: list[int] | dict[int, int] = (
        {node: node for edge in edges for node in edge}
        if highest is None
        else list(range(highest + 1))
    )
    found = []
    for index, (u, v) in enumerate(edges):
        while (above := parent[u]) != u:
            parent[u] = u = parent[above]
        while (above := parent[v]) != v:
            parent[v] = v = parent[above]
        if u == v:
            found.append(index)
        parent[v] = u
    return found


def _on_a_cycle(edges: Edges) -> int | None:
    """Returns the index of an edge on a directed cycle, if there is a cycle."""
    from graphlib import CycleError, TopologicalSorter

    order: TopologicalSorter[int] = TopologicalSorter()
    for u, v in edges:
        order.add(v, u)
    try:
        order.prepare()
    except CycleError as error:
        return edges.index(tuple(error.args[1][:2]))
    return None
