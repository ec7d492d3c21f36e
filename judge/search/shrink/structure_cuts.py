"""Takes a stretch of items out of everything that one size counts: values, lines, letters, nodes.

Lowering `n` alone would only ever drop the last items. To drop some from the middle, the same
positions must go from every array of length `n`, and whatever refers to a later position, such as
a query or an edge, must be renumbered to refer to the same item as before.
"""

from enum import Enum, auto

from judge.inputs.cells import Block, Cell, Series, cells_in
from judge.inputs.description import Graph


class Cut(Enum):
    """What becomes of the values that refer to the items by their position."""

    # Later positions and nodes move down, and a removed node is merged into its first neighbour.
    RENUMBER = auto()
    # As RENUMBER, but a removed node is merged into its last neighbour.
    MERGE_INTO_LAST = auto()
    # As RENUMBER, but a removed node takes its edges with it.
    DROP_EDGES = auto()
    # The values stay as they are, as far as their new ranges allow. They may be no positions.
    KEEP_VALUES = auto()


def ways(size: Cell) -> list[Cut]:
    """Returns the cuts that can give different inputs for this size, the likeliest first."""
    if any(isinstance(one, Series) and _graphs_on(size, one) for one in size.followers):
        return [Cut.RENUMBER, Cut.MERGE_INTO_LAST, Cut.DROP_EDGES]
    has_positions = any(isinstance(one, Cell) and not one.domain.is_word for one in size.followers)
    return [Cut.RENUMBER, Cut.KEEP_VALUES] if has_positions else [Cut.KEEP_VALUES]


def cut(size: Cell, start: int, end: int, how: Cut) -> None:
    """Takes out the items from `start` up to `end`, counted from 0.

    An array or a word only has its `gap` set here. It loses its surplus there when it is written.
    """
    assert isinstance(count := size.value, int)
    size.value = count - (end - start)
    for follower in size.followers:
        follower.gap = start
        if isinstance(follower, Series):
            for graph in _graphs_on(size, follower):
                _remove_nodes(follower, graph, size, range(start, end), how)
            if start and len(follower.members) == count - 1:
                _pass_children_up(follower, start, end)
    if how is not Cut.KEEP_VALUES:
        for follower in size.followers:
            if isinstance(follower, Cell):
                _renumber_position(follower, count, start, end)


def _renumber_position(cell: Cell, count: int, start: int, end: int) -> None:
    """Keeps a position on its item or, if that item goes, moves it to the one before the gap.

    A value counts as a position if its range ends at `count` or at `count - 1`. A permutation is
    left alone, since it closes its own gaps when it is written.
    """
    if isinstance(cell.value, int) and not cell.domain.complete:
        first = cell.ends[1] - count + 1
        if first in (0, 1) and cell.value - first >= start:
            cell.value = max(cell.value - (end - start), first + max(start - 1, 0))


def _pass_children_up(series: Series, start: int, end: int) -> None:
    """In a list of parents, gives the children of a removed node to its nearest ancestor left."""
    cells = [cell for cell in cells_in(series.members) if cell.domain.parents]
    if len(cells) != len(series.members):
        return
    series.gap = start - 1  # The root has no entry.
    root = cells[0].ends[0]
    for cell in cells:
        path = [cell]
        while start <= (node := int(path[-1].value) - root) < end:
            path.append(cells[node - 1])
        for one in path:
            one.value = root + node


def _graphs_on(size: Cell, series: Series) -> list[Graph]:
    """Returns the graphs that have `series` for their edges, and whose nodes `size` counts."""
    return [graph for graph in series.graphs if size.name in graph.high.names]


def _remove_nodes(series: Series, graph: Graph, size: Cell, indices: range, how: Cut) -> None:
    """Contracts each removed node into a neighbour, so that what was connected stays connected.

    A union-find merges along the edges that touch a removed node, and never joins two nodes that
    stay. An edge is then dropped if it has become a loop, if it repeats another in a simple graph,
    or if it still touches a removed node. A tree thus loses exactly one edge for each node. The
    variable that counts the edges is lowered to match, and `cut` renumbers the ends.
    """
    first = int(graph.low.value({})) if not graph.low.names else 1
    removed = range(indices.start + first, indices.stop + first)
    edges: list[tuple[Block, Cell, Cell]] = []
    for block in series.members:
        assert isinstance(block, list)
        named = {cell.name: cell for cell in cells_in(block)}
        edges.append((block, named[graph.ends[0]], named[graph.ends[1]]))
    merged_into: dict[object, object] = {}

    def leader(node: object) -> object:
        while node in merged_into:
            merged_into[node] = node = merged_into.get(merged_into[node], merged_into[node])
        return node

    if how is not Cut.DROP_EDGES:
        for _, u, v in reversed(edges) if how is Cut.MERGE_INTO_LAST else edges:
            a, b = leader(u.value), leader(v.value)
            if a != b and (a in removed or b in removed):
                merged_into.update({a: b} if a in removed else {b: a})
    kept, seen = [], set()
    for block, u, v in edges:
        a, b = leader(u.value), leader(v.value)
        assert isinstance(a, int) and isinstance(b, int)
        edge = (a, b) if graph.directed or a < b else (b, a)
        is_new_loop = a == b and u.value != v.value
        if not (a in removed or b in removed or is_new_loop or (graph.simple and edge in seen)):
            seen.add(edge)
            u.value, v.value = a, b
            kept.append(block)
    for counter in series.counters:
        if counter is not size and isinstance(counter.value, int):
            counter.value -= len(edges) - len(kept)
    series.members = kept
