"""Whether edges make the graph that a rule asks for."""

from judge.inputs import numerals
from judge.inputs.description import Graph

Edges = list[tuple[int, int]]


def fault(graph: Graph, edges: Edges, low: int, high: int) -> tuple[str, int] | None:
    """What is wrong with edges on the nodes `low` to `high`, and at which of them it shows."""
    nodes = high - low + 1
    is_forest = graph.tree or (graph.acyclic and not graph.directed)
    if graph.simple and not is_forest and (found := _repeated(edges, graph.directed)):
        return found
    if graph.connected and len(edges) < nodes - 1:
        return f"{len(edges):,} edges cannot connect {numerals.shown(nodes)} nodes", len(edges) - 1
    if is_forest or graph.connected:
        closers = closing(edges, high if low >= 0 and high <= 4 * len(edges) else None)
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
    seen = set()
    for index, (u, v) in enumerate(edges):
        edge = (u, v) if directed or u < v else (v, u)
        if u == v or edge in seen:
            return f"{_named(u, v)} {'is a loop' if u == v else 'comes twice'}", index
        seen.add(edge)
    return None


def closing(edges: Edges, highest: int | None) -> list[int]:
    """Which edges join nodes that earlier ones have connected."""
    leader: list[int] | dict[int, int] = (
        {node: node for edge in edges for node in edge}
        if highest is None
        else list(range(highest + 1))
    )
    found = []
    for index, (u, v) in enumerate(edges):
        while (above := leader[u]) != u:
            leader[u] = u = leader[above]
        while (above := leader[v]) != v:
            leader[v] = v = leader[above]
        if u == v:
            found.append(index)
        leader[v] = u
    return found


def _on_a_cycle(edges: Edges) -> int | None:
    from graphlib import CycleError, TopologicalSorter

    order: TopologicalSorter[int] = TopologicalSorter()
    for u, v in edges:
        order.add(v, u)
    try:
        order.prepare()
    except CycleError as error:
        return edges.index(tuple(error.args[1][:2]))
    return None
