"""Takes a stretch out of all that one size counts: values, lines, letters and nodes."""

from enum import Enum, auto

from judge.inputs.cells import Block, Cell, Series, cells_in
from judge.inputs.description import Graph


class Cut(Enum):
    RENUMBER = auto()  # positions and nodes past the stretch move down; a node joins a neighbour
    BACKWARDS = auto()  # as that, with the last neighbour for the first
    DROP = auto()  # as that, but a node's edges go with it
    PLAIN = auto()  # other values stay, as far as they can


def ways(size: Cell) -> list[Cut]:
    if any(isinstance(one, Series) and _graphs(one, size) for one in size.followers):
        return [Cut.RENUMBER, Cut.BACKWARDS, Cut.DROP]
    has_positions = any(isinstance(one, Cell) and not one.domain.is_word for one in size.followers)
    return [Cut.RENUMBER, Cut.PLAIN] if has_positions else [Cut.PLAIN]


def cut(size: Cell, start: int, end: int, how: Cut) -> None:
    """Take out the items `start` up to `end`, counted from 0."""
    assert isinstance(count := size.value, int)
    size.value = count - (end - start)
    for follower in size.followers:
        follower.gap = start
        if isinstance(follower, Series):
            for graph in _graphs(follower, size):
                _without_nodes(follower, graph, size, range(start, end), how)
        if isinstance(follower, Series) and start and len(follower.members) == count - 1:
            _without_children(follower, start, end)
    for cell in size.followers if how is not Cut.PLAIN else ():
        if isinstance(cell, Cell) and isinstance(cell.value, int) and not cell.domain.complete:
            first = cell.ends[1] - count + 1
            if first in (0, 1) and cell.value - first >= start:
                cell.value = max(cell.value - (end - start), first + max(start - 1, 0))


def _without_children(series: Series, start: int, end: int) -> None:
    """In a list of parents, a node that goes leaves its children to its own parent."""
    cells = [cell for cell in cells_in(series.members) if cell.domain.parents]
    if len(cells) != len(series.members):
        return
    series.gap = start - 1  # the root has no entry
    root = cells[0].ends[0]
    for cell in cells:
        passed = [cell]
        while start <= (node := int(passed[-1].value) - root) < end:
            passed.append(cells[node - 1])
        for one in passed:
            one.value = root + node


def _graphs(series: Series, size: Cell) -> list[Graph]:
    return [graph for graph in series.graphs if size.name in graph.high.names]


def _without_nodes(series: Series, graph: Graph, size: Cell, gone: range, how: Cut) -> None:
    """Merge each of those nodes into a neighbour, so that what was connected stays so."""
    first = int(graph.low.value({})) if not graph.low.names else 1
    gone = range(gone.start + first, gone.stop + first)
    edges: list[tuple[Block, Cell, Cell]] = []
    for block in series.members:
        assert isinstance(block, list)
        named = {cell.name: cell for cell in cells_in(block)}
        edges.append((block, named[graph.ends[0]], named[graph.ends[1]]))
    joined: dict[object, object] = {}

    def leader(node: object) -> object:
        while node in joined:
            joined[node] = node = joined.get(joined[node], joined[node])
        return node

    for _, u, v in () if how is Cut.DROP else edges[:: -1 if how is Cut.BACKWARDS else 1]:
        a, b = leader(u.value), leader(v.value)
        if a != b and (a in gone or b in gone):
            joined.update({a: b} if a in gone else {b: a})
    kept, seen = [], set()
    for block, u, v in edges:
        a, b = leader(u.value), leader(v.value)
        assert isinstance(a, int) and isinstance(b, int)
        edge = (a, b) if graph.directed or a < b else (b, a)
        is_new_loop = a == b and u.value != v.value
        if not (a in gone or b in gone or is_new_loop or (graph.simple and edge in seen)):
            seen.add(edge)
            u.value, v.value = a, b
            kept.append(block)
    for counter in series.counters:
        if counter is not size and isinstance(counter.value, int):
            counter.value -= len(edges) - len(kept)
    series.members = kept
