"""The ways to take a stretch out of an input, each with the counts mended that it may upset."""

from collections.abc import Callable, Iterator

from judge.search.shrink.rows import Rows, Site, changed, integer, width

_HEADER_WIDTH = 5
_NEARBY_HEADERS = 3


def without_rows(rows: Rows, start: int, end: int) -> Iterator[Rows]:
    gone, cut = end - start, rows[:start] + rows[end:]
    counts = [(site, n) for site, n in _headers(rows, start) if n <= len(rows) - site[0]]
    for step in dict.fromkeys((gone, gone // 2, gone // 3, 1)):
        if step and gone % step == 0:
            for mended in _mended(cut, [(site, n) for site, n in counts if n >= step], step):
                yield mended
                if step == gone:
                    yield _ranked(mended)
                    if gone == 1:
                        yield from _contracted(mended, rows[start])
    yield cut
    for (r, c), n in counts:  # a square loses the same columns as rows
        first = len(rows) - n
        if r < first <= start and n > gone:
            for letters in (False, True):
                if all(length(row, letters) == n for row in rows[first:]):
                    block = [
                        _narrowed(row, start - first, end - first, letters) for row in cut[first:]
                    ]
                    yield changed(cut[:first] + block, {(r, c): str(n - gone)})


def without_columns(
    rows: Rows, which: list[int], letters: bool, start: int, end: int
) -> Iterator[Rows]:
    """The rows in `which` lose the same tokens, or the same letters of their last token."""
    gone, top, size = end - start, which[0], length(rows[which[0]], letters)
    cut, chosen = list(rows), set(which)
    for index in chosen:
        cut[index] = _narrowed(rows[index], start, end, letters)
    counts = [(site, n) for site, n in _headers(rows, top) if n in (size, size + 1)]
    for column, token in enumerate(rows[top][:-1] if letters else rows[top][: min(start, 3)]):
        if integer(token) == (size if letters else size - column - 1):
            counts.append(((top, column), int(token)))
    for mended in (*_mended(cut, counts, gone), cut):
        yield mended
        if letters or len(which) > 1:
            continue
        yield _ranked(mended)
        if top + 1 < len(rows):  # later rows may name positions in this one
            yield _mapped(mended, top + 1, lambda n: max(n - gone, start, 1) if n > start else n)
            if gone == 1:
                yield from _without_vertex(mended, top + 1, start + 1)
        pair = [integer(token) for token in rows[top][start : start + 2]]
        if gone == 1 and len(pair) == 2 and None not in pair:  # the fault may lie in a sum
            yield changed(mended, {(top, start): str(sum(filter(None, pair)))})


def length(row: list[str], letters: bool) -> int:
    return len(row[-1]) if letters else width(row)


def renamed(rows: Rows, old: int, new: int) -> Rows:
    """One label for another, below the first row."""
    return _mapped(rows, 1, lambda n: new if n == old else n)


def _narrowed(row: list[str], start: int, end: int, letters: bool) -> list[str]:
    return (
        [*row[:-1], row[-1][:start] + row[-1][end:]] if letters else row[:start] + row[end:] or [""]
    )


def _headers(rows: Rows, before: int) -> list[tuple[Site, int]]:
    """Numbers above a row that could be counts: in the first rows, and in short ones nearby."""
    nearby: list[int] = []
    for index in range(before - 1, 1, -1):
        stands_out = width(rows[index]) != width(rows[index + 1]) or before <= 8
        if stands_out and len(nearby) < _NEARBY_HEADERS:
            nearby.append(index)
    return [
        ((index, column), number)
        for index in (*nearby, *range(min(before, 2)))
        if width(rows[index]) <= _HEADER_WIDTH
        for column, token in enumerate(rows[index])
        if (number := integer(token)) is not None and number > 0
    ]


def _mended(rows: Rows, counts: list[tuple[Site, int]], step: int) -> Iterator[Rows]:
    for site, number in counts:
        yield changed(rows, {site: str(number - step)})
    if len(counts) > 1:
        yield changed(rows, {site: str(number - step) for site, number in counts})


def _mapped(rows: Rows, start: int, change: Callable[[int], int]) -> Rows:
    def token(text: str) -> str:
        return text if (number := integer(text)) is None else str(change(number))

    return rows[:start] + [list(map(token, row)) for row in rows[start:]]


def _ranked(rows: Rows) -> Rows:
    """Numbers replaced by their ranks, which keeps a permutation or a tree whole."""
    numbers = sorted({n for row in rows[1:] for n in map(integer, row) if n is not None})
    ranks = {number: rank for rank, number in enumerate(numbers, 0 if 0 in numbers else 1)}
    return _mapped(rows, 1, ranks.__getitem__)


def _contracted(rows: Rows, edge: list[str]) -> Iterator[Rows]:
    """The graph with the two ends of a removed edge made one."""
    ends = sorted(n for n in map(integer, edge[:2]) if n is not None)
    if len(ends) == 2:
        yield (merged := renamed(rows, ends[1], ends[0]))
        yield _ranked(merged)


def _without_vertex(rows: Rows, first: int, vertex: int) -> Iterator[Rows]:
    """The edges from row `first` on, once a vertex is merged into a neighbour or dropped."""
    edges = [(list(map(integer, row[:2])), row[2:]) for row in rows[first:]]
    if any(len(ends) < 2 or None in ends for ends, _ in edges):
        return
    neighbours = [end for ends, _ in edges if vertex in ends for end in ends if end != vertex]
    for heir in dict.fromkeys((*neighbours[:1], None)):
        moved = (([heir if end == vertex else end for end in ends], rest) for ends, rest in edges)
        kept = [
            [str(a - (a > vertex)), str(b - (b > vertex)), *rest]
            for (a, b), rest in moved
            if a is not None and b is not None and a != b
        ]
        yield (cut := rows[:first] + kept)
        counts = [(site, n) for site, n in _headers(rows, first) if n == len(edges)]
        yield from _mended(cut, counts, len(edges) - len(kept))
