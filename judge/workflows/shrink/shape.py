"""What all of a generator's inputs have in common. It stands in where there is no validator."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from judge.workflows.shrink.rows import Rows, integer, width

_HEAD = 3  # the most rows before a block, the most rows of one item, and the reach of a count
_COUNT_COLUMNS = 4
_DECIMAL = re.compile(r"-?[0-9]+\.[0-9]+")

Place = tuple[int, int]  # a kind of row, and a column or -1 for any


class LineCount(NamedTuple):
    """The number at a site gives the items in the rows from `start` to the end."""

    row: int
    column: int
    start: int
    period: int  # rows for each item
    extra: int  # 1 for a tree's n - 1 edges

    def holds(self, rows: Rows) -> bool:
        count = _number(rows, self.row, self.column)
        return bool(count) and len(rows) - self.start == ((count or 0) - self.extra) * self.period


class RowCount(NamedTuple):
    """In each row of a kind, a number gives the tokens or letters of other rows."""

    kind: int
    column: int
    below: int  # how far down the counted row is; 0 for its own; -1 for every row of the block
    letters: bool
    extra: int


class Shape:
    def __init__(self, samples: list[Rows]) -> None:
        self._line_counts = [
            count
            for row in range(_HEAD)
            for column in range(_COUNT_COLUMNS)
            for start in range(row + 1, _HEAD + 1)
            for period, extra in ((1, 0), (1, 1), (2, 0), (3, 0))
            for count in [LineCount(row, column, start, period, extra)]
            if all(map(count.holds, samples))
        ]
        heights = {len(rows) for rows in samples}
        if len(heights) == 1 and len(samples[0]) <= _HEAD + 1:
            self._line_counts = [c for c in self._line_counts if c.start < len(samples[0]) - 1]
        self._height = min(heights) if len(heights) == 1 and not self._line_counts else None
        first = min(self._line_counts, key=lambda count: count.start, default=None)
        self._start = first.start if first else min(self._height or 0, 2 * _HEAD)
        self._period = first.period if first else 1

        self._row_counts = [
            count
            for kind in range(self._start + self._period)
            for column in range(_COUNT_COLUMNS)
            for below in range(-1, _HEAD + 1)
            for letters, extra in ((False, 0), (False, 1), (True, 0))
            for count in [RowCount(kind, column, below, letters, extra)]
            if all(self._row_count_holds(count, rows) for rows in samples)
            and any(list(self._counted(count, rows)) for rows in samples)
        ]
        counted = {
            (self._kind(target), count.letters)
            for count in self._row_counts
            for rows in samples
            for _, target in self._counted(count, rows)
        }
        self._counted_letters = {kind for kind, letters in counted if letters}
        self._counts = {(c.row, c.column) for c in self._line_counts}
        self._counts |= {(c.kind, c.column) for c in self._row_counts}

        widths: dict[int, set[int]] = {}
        for rows in samples:
            for index, row in enumerate(rows):
                widths.setdefault(self._kind(index), set()).add(width(row))
        self._widths = {
            kind: min(seen)
            for kind, seen in widths.items()
            if len(seen) == 1 and (kind, False) not in counted
        }
        # Rows that vary in number and in width, with no count found, follow some rule that we miss.
        starts_with_count = all(width(rows[0]) <= 3 and _number(rows, 0, 0) for rows in samples)
        self._opaque = not (first or self._height or self._widths) and starts_with_count

        self._tokens: dict[Place, set[str]] = {}
        for rows in samples:
            for place, token in self._places(rows):
                self._tokens.setdefault(place, set()).add(token)
        self._ranges = {place: _range(tokens) for place, tokens in self._tokens.items()}
        self._lengths = {place: set(map(len, tokens)) for place, tokens in self._tokens.items()}
        self._ceilings = set.intersection(*(self._ceilings_of(rows) for rows in samples))

    def counts_agree(self, rows: Rows) -> bool:
        return all(count.holds(rows) for count in self._line_counts) and all(
            self._row_count_holds(count, rows) for count in self._row_counts
        )

    def admits(self, rows: Rows) -> bool:
        if self._opaque or not rows or len(rows) != (self._height or len(rows)):
            return False
        for index, row in enumerate(rows):
            if not width(row) or width(row) != self._widths.get(self._kind(index), width(row)):
                return False
        fits = all(self._fits(place, token) for place, token in self._places(rows))
        return fits and self.counts_agree(rows) and self._ceilings <= self._ceilings_of(rows)

    def _fits(self, place: Place, token: str) -> bool:
        if place in self._counts:
            return (integer(token) or 0) >= 1
        if place not in self._tokens:
            return False
        counted = place[0] in self._counted_letters
        if (span := self._ranges[place]) and not counted:
            return _range({token}) is not None and span[0] <= float(token) <= span[1]
        lengths = self._lengths[place]
        if len(self._tokens[place]) <= 8 and len(lengths) > 1 and not counted:  # keywords
            return token in self._tokens[place]
        return counted or len(lengths) > 1 or len(token) in lengths

    def _kind(self, row: int) -> int:
        return row if row < self._start else self._start + (row - self._start) % self._period

    def _places(self, rows: Rows) -> Iterator[tuple[Place, str]]:
        for index, row in enumerate(rows):
            kind = self._kind(index)
            for column, token in enumerate(row):
                if token:
                    own = kind in self._widths or (kind, column) in self._counts
                    yield (kind, column if own else -1), token

    def _counted(self, count: RowCount, rows: Rows) -> Iterator[tuple[int, int]]:
        """Each row with this count, paired with each row that it counts."""
        if count.below < 0:
            block = range(self._start, len(rows)) if count.kind < self._start else ()
            return ((count.kind, target) for target in block)
        own = (index for index in range(len(rows)) if self._kind(index) == count.kind)
        return ((index, index + count.below) for index in own)

    def _row_count_holds(self, count: RowCount, rows: Rows) -> bool:
        for index, target in self._counted(count, rows):
            if target >= len(rows):
                return False
            row = rows[target][count.column + 1 :] if target == index else rows[target]
            size = len("".join(row)) if count.letters else width(row)
            if _number(rows, index, count.column) != size + count.extra:
                return False
            if count.letters and width(row) != 1:
                return False
        return True

    def _ceilings_of(self, rows: Rows) -> set[tuple[int, Place]]:
        """Which places hold nothing above a number of the first row, as vertices stay within n."""
        highest = dict.fromkeys(self._tokens, 0)
        for place, token in self._places(rows):
            highest[place] = max(highest.get(place, 0), integer(token) or 0)
        tops = [(column, _number(rows, 0, column)) for column in range(_COUNT_COLUMNS)]
        return {
            (column, place)
            for column, top in tops
            for place, value in highest.items()
            if top is not None and value <= top and len(self._tokens.get((0, column), ())) > 1
        }


def _number(rows: Rows, row: int, column: int) -> int | None:
    return integer(rows[row][column]) if row < len(rows) and column < len(rows[row]) else None


def _range(tokens: set[str]) -> tuple[float, float] | None:
    if not all(integer(token) is not None or _DECIMAL.fullmatch(token) for token in tokens):
        return None
    values = list(map(float, tokens))
    return min(values), max(values)
