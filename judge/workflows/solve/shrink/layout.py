"""Learns how the rows of a generator's inputs follow each other."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from judge.workflows.solve.shrink.rows import Rows, integer

_MOST_ITEMS = 5
_MOST_BLOCKS = 2
COUNT_COLUMNS = 4
_BLOCKS = ((1, 0), (1, 1), (2, 0), (3, 0))  # rows for each item, and items fewer than the count


class Block(NamedTuple):
    """`body`, as often as the number in `column` of the last row of kind `header` says."""

    header: int
    column: int
    fewer: int  # 1 for a tree's n - 1 edges
    body: Layout


class Rest(NamedTuple):
    """Rows of one kind, up to the `keep` last rows of the input."""

    kind: int
    keep: int


Layout = tuple["int | Block | Rest", ...]  # a plain number is one row of that kind


def kinds(layout: Layout, rows: Rows) -> list[int] | None:
    """The kind of each row, or None if the rows do not have this layout."""
    found: list[int] = []
    last: dict[int, list[str]] = {}

    def follow(items: Layout) -> bool:
        for item in items:
            if isinstance(item, Rest):
                found.extend([item.kind] * (len(rows) - len(found) - item.keep))
            elif isinstance(item, Block):
                header = last[item.header]
                count = integer(header[item.column]) if item.column < len(header) else None
                if count is None or count < item.fewer:
                    return False
                if not all(follow(item.body) for _ in range(count - item.fewer)):
                    return False
            elif len(found) == len(rows):
                return False
            else:
                last[item] = rows[len(found)]
                found.append(item)
        return True

    return found if follow(layout) and len(found) == len(rows) else None


def counted_layouts() -> Iterator[Layout]:
    """Single rows and counted blocks in any order; or a number of tests, each laid out so."""
    for body in _bodies((0,), (0,), _MOST_BLOCKS):
        yield body
        yield (-1, Block(-1, 0, 0, body))


def open_layouts() -> Iterator[Layout]:
    """Rows until the input ends, with perhaps a row or two of other kinds before and after."""
    for before in ((), (0,), (0, 1)):
        for after in ((), (3,)):
            yield (*before, Rest(2, len(after)), *after)


def counts(layout: Layout) -> Iterator[tuple[int, int]]:
    """The kind of row and the column of each number that counts a block."""
    for item in layout:
        if isinstance(item, Block):
            yield item.header, item.column
            yield from counts(item.body)


def _bodies(start: Layout, singles: tuple[int, ...], blocks: int) -> Iterator[Layout]:
    yield start
    if len(start) == _MOST_ITEMS:
        return
    kind = 3 * len(start)
    yield from _bodies((*start, kind), (*singles, kind), blocks)
    headers = {(0, column) for column in range(COUNT_COLUMNS)} | {(single, 0) for single in singles}
    for header, column in sorted(headers) if blocks else ():
        for period, fewer in _BLOCKS:
            block = Block(header, column, fewer, tuple(range(kind, kind + period)))
            yield from _bodies((*start, block), singles, blocks - 1)
