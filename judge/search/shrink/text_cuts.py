"""The ways to take a stretch of lines, tokens or letters out of an input of unknown structure.

Removing the stretch alone usually leaves an invalid input: a count is now too high, a permutation
has a gap, or an edge names a node that has gone. Nothing says which number is the count, so each
function here yields one candidate for each plausible repair, the likeliest first. The validator
rejects the wrong guesses.
"""

from collections.abc import Callable, Iterator

from judge.search.shrink.rows import Row, Rows, Site, integer, width, with_numbers

_HEADER_WIDTH = 5  # a row with more tokens than this holds data, and no counts
_NEARBY_HEADERS = 3
_TOP_ROWS = 8  # this near to the top, any row may be a header

Count = tuple[Site, int]  # a number that may count something, and where it stands


def without_rows(rows: Rows, start: int, end: int) -> Iterator[Rows]:
    """Yields the candidates that lack those rows.

    An item may take one, two or three rows, or the whole stretch, and its count is lowered
    accordingly. A single row may be an edge, which is then contracted.
    """
    gone, cut = end - start, rows[:start] + rows[end:]
    counts = [(site, n) for site, n in _possible_counts(rows, start) if n <= len(rows) - site[0]]
    for items in dict.fromkeys((gone, gone // 2, gone // 3, 1)):
        if items and gone % items == 0:
            large_enough = [(site, n) for site, n in counts if n >= items]
            for repaired in _with_counts_lowered(cut, large_enough, items):
                yield repaired
                if items == gone:
                    yield _ranked(repaired)
                    if gone == 1:
                        yield from _with_edge_contracted(repaired, rows[start])
    yield cut
    for count in counts:
        yield from _smaller_square(rows, count, start, end)


def without_columns(
    rows: Rows, which: list[int], letters: bool, start: int, end: int
) -> Iterator[Rows]:
    """Yields the candidates in which the rows `which` lack those tokens.

    With `letters`, it is those letters of their last token that they lack. The count may stand
    in a row above, or at the start of the row itself.
    """
    gone, top, size = end - start, which[0], length(rows[which[0]], letters)
    cut = list(rows)
    for index in which:
        cut[index] = _narrowed(rows[index], start, end, letters)
    counts = [(site, n) for site, n in _possible_counts(rows, top) if n in (size, size + 1)]
    for column, token in enumerate(rows[top][:-1] if letters else rows[top][: min(start, 3)]):
        if integer(token) == (size if letters else size - column - 1):
            counts.append(((top, column), int(token)))
    for repaired in (*_with_counts_lowered(cut, counts, gone), cut):
        yield repaired
        if not letters and len(which) == 1:
            yield from _array_repairs(repaired, rows[top], top, start, gone)


def length(row: Row, letters: bool) -> int:
    """Returns how many tokens a row has or, with `letters`, how long its last token is."""
    return len(row[-1]) if letters else width(row)


def renamed(rows: Rows, old: int, new: int) -> Rows:
    """Replaces one number by another, everywhere below the first row."""
    return _mapped(rows, 1, lambda n: new if n == old else n)


def _array_repairs(rows: Rows, array: Row, top: int, start: int, gone: int) -> Iterator[Rows]:
    """Yields further repairs, after `array`, which is row `top`, has lost `gone` tokens.

    The array may be a permutation. Later rows may name positions in it, or be the edges between
    its items. Or the fault may lie in its sum, so a removed value is added to its neighbour.
    """
    yield _ranked(rows)
    if top + 1 < len(rows):
        yield _mapped(rows, top + 1, lambda n: max(n - gone, start, 1) if n > start else n)
        if gone == 1:
            yield from _without_node(rows, top + 1, start + 1)
    pair = [integer(token) for token in array[start : start + 2]]
    if gone == 1 and len(pair) == 2 and None not in pair:
        yield with_numbers(rows, {(top, start): sum(filter(None, pair))})


def _smaller_square(rows: Rows, count: Count, start: int, end: int) -> Iterator[Rows]:
    """If the input ends in a square whose side is `count`, removes those rows and columns both."""
    site, side = count
    first = len(rows) - side
    if not (site[0] < first <= start and side > end - start):
        return
    for letters in (False, True):
        if all(length(row, letters) == side for row in rows[first:]):
            kept = rows[first:start] + rows[end:]
            square = [_narrowed(row, start - first, end - first, letters) for row in kept]
            yield with_numbers(rows[:first] + square, {site: side - (end - start)})


def _narrowed(row: Row, start: int, end: int, letters: bool) -> Row:
    if letters:
        return [*row[:-1], row[-1][:start] + row[-1][end:]]
    return row[:start] + row[end:] or [b""]


def _possible_counts(rows: Rows, before: int) -> list[Count]:
    """Returns the positive numbers above a row that might count it, the nearest first.

    They are those in the first two rows, and in the nearest rows that differ in width from the row
    below them, as the header of a test does.
    """
    nearby: list[int] = []
    for index in range(before - 1, 1, -1):
        stands_out = width(rows[index]) != width(rows[index + 1]) or before <= _TOP_ROWS
        if stands_out and len(nearby) < _NEARBY_HEADERS:
            nearby.append(index)
    return [
        ((index, column), number)
        for index in (*nearby, *range(min(before, 2)))
        if width(rows[index]) <= _HEADER_WIDTH
        for column, token in enumerate(rows[index])
        if (number := integer(token)) is not None and number > 0
    ]


def _with_counts_lowered(rows: Rows, counts: list[Count], by: int) -> Iterator[Rows]:
    """Lowers each count alone, then those of each row together, as `n m`, and then all of them."""
    by_row: dict[int, list[Count]] = {}
    for count in counts:
        by_row.setdefault(count[0][0], []).append(count)
    together = [some for some in (*by_row.values(), counts) if len(some) > 1]
    for chosen in (*([count] for count in counts), *together):
        yield with_numbers(rows, {site: number - by for site, number in chosen})


def _mapped(rows: Rows, start: int, change: Callable[[int], int]) -> Rows:
    """Changes every number from row `start` on."""

    def changed(token: bytes) -> bytes:
        return token if (number := integer(token)) is None else b"%d" % change(number)

    return rows[:start] + [list(map(changed, row)) for row in rows[start:]]


def _ranked(rows: Rows) -> Rows:
    """Replaces the numbers below the first row by their ranks.

    That closes the gaps in a permutation, or in the labels of a tree.
    """
    numbers = sorted({n for row in rows[1:] for n in map(integer, row) if n is not None})
    ranks = {number: rank for rank, number in enumerate(numbers, 0 if 0 in numbers else 1)}
    return _mapped(rows, 1, ranks.__getitem__)


def _with_edge_contracted(rows: Rows, edge: Row) -> Iterator[Rows]:
    """Makes the two ends of a removed edge one node."""
    ends = sorted(n for n in map(integer, edge[:2]) if n is not None)
    if len(ends) == 2:
        yield (merged := renamed(rows, ends[1], ends[0]))
        yield _ranked(merged)


def _without_node(rows: Rows, first: int, node: int) -> Iterator[Rows]:
    """Takes the rows from `first` on for edges, and merges a node into a neighbour, or drops it."""
    edges = [(list(map(integer, row[:2])), row[2:]) for row in rows[first:]]
    if any(len(ends) < 2 or None in ends for ends, _ in edges):
        return
    neighbours = [end for ends, _ in edges if node in ends for end in ends if end != node]
    for heir in dict.fromkeys((*neighbours[:1], None)):
        moved = (([heir if end == node else end for end in ends], rest) for ends, rest in edges)
        kept = [
            [b"%d" % (a - (a > node)), b"%d" % (b - (b > node)), *rest]
            for (a, b), rest in moved
            if a is not None and b is not None and a != b
        ]
        yield (cut := rows[:first] + kept)
        counts = [(site, n) for site, n in _possible_counts(rows, first) if n == len(edges)]
        yield from _with_counts_lowered(cut, counts, len(edges) - len(kept))
