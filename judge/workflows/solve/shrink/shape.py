"""What all of a generator's inputs have in common. It stands in where there is no validator."""

import contextlib
import math
import re
import statistics
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from judge.workflows.solve.shrink import layout as layouts
from judge.workflows.solve.shrink.layout import COUNT_COLUMNS, Layout
from judge.workflows.solve.shrink.rows import Rows, integer, width

_DECIMAL = re.compile(r"-?[0-9]+\.[0-9]+")
_TELLING_TOKENS = 5000  # enough to choose a layout by
_BITS_FOR_A_PLACE = 16

Place = tuple[int, int]  # a kind of row, and a column or -1 for any


class Size(NamedTuple):
    """The latest number at a place gives the tokens, or the letters, of each row of a kind."""

    place: Place
    kind: int
    letters: bool
    fewer: int


def learn(samples: list[Rows]) -> "Shape | None":
    """The shape that describes the samples best, or None if they follow a rule that we miss."""
    samples = sorted(samples, key=lambda rows: sum(map(len, rows)))
    few = [rows for rows in samples if sum(map(len, rows)) * len(samples) <= _TELLING_TOKENS]
    few = max(few, samples[:5], key=len)

    def fits(layout: Layout) -> bool:
        return all(layouts.kinds(layout, rows) is not None for rows in samples)

    counted = list(filter(fits, layouts.counted_layouts()))
    fitting = counted or list(filter(fits, layouts.open_layouts()))
    shape = Shape(min(fitting, key=lambda layout: Shape(layout, few).cost()), samples)
    return None if not counted and _hides_a_count(samples, shape) else shape


def _hides_a_count(samples: list[Rows], shape: "Shape") -> bool:
    firsts = [list(map(integer, rows[0])) for rows in samples]
    if any(len(first) > 3 or None in first for first in firsts):
        return False
    with contextlib.suppress(statistics.StatisticsError):
        sums = [sum(filter(None, first)) for first in firsts]
        if statistics.correlation(sums, list(map(len, samples))) > 0.97:
            return True
    return bool(shape.ragged)


class Shape:
    def __init__(self, layout: Layout, samples: list[Rows]) -> None:
        self._layout = layout
        rows = [row for sample in samples for row in self._walk(sample)]
        widths: dict[int, set[int]] = {}
        sizes: dict[int, set[Size]] = {}
        for kind, row, numbers in rows:
            widths.setdefault(kind, set()).add(width(row))
            sizes[kind] = sizes.setdefault(kind, found := _sizes(kind, row, numbers)) & found
        self._sizes = sizes
        every_size = [size for found in sizes.values() for size in found]
        self._counts = {*layouts.counts(layout), *(size.place for size in every_size)}
        self._spelt = {size.kind for size in every_size if size.letters}
        counted = {size.kind for size in every_size if not size.letters}
        self._widths = {
            k: min(seen) for k, seen in widths.items() if len(seen) == 1 and k not in counted
        }
        self.ragged = widths.keys() - self._widths.keys() - counted

        self._tokens: dict[Place, Counter[str]] = {}
        self._ceilings: dict[Place, set[Place]] = {}  # as the vertices of a graph stay within n
        reached: set[tuple[Place, Place]] = set()
        for kind, row, numbers in rows:
            for place, token in self._places(kind, row):
                self._tokens.setdefault(place, Counter())[token] += 1
                tops = self._ceilings.setdefault(place, self._counts & numbers.keys())
                gaps = {top: numbers.get(top, 0) - (integer(token) or 0) for top in tops}
                tops -= {top for top, gap in gaps.items() if gap < 0}
                reached |= {(place, top) for top, gap in gaps.items() if gap <= 1}
        for place, tops in self._ceilings.items():  # one that nothing comes near is mere chance
            tops -= {top for top in tops if (place, top) not in reached}
        self._ranges = {place: _range(list(tokens)) for place, tokens in self._tokens.items()}
        self._lengths = {place: set(map(len, tokens)) for place, tokens in self._tokens.items()}

    def cost(self) -> tuple[int, float]:
        """The kinds of row whose width nothing explains, and the bits that the tokens take."""
        bits = 0.0
        for place, tokens in self._tokens.items():
            span = self._ranges[place]
            choices = span[1] - span[0] + 1 if span else 26.0 ** min(max(self._lengths[place]), 9)
            bits += _BITS_FOR_A_PLACE + tokens.total() * math.log2(choices)
        return len(self.ragged), bits

    def counts_agree(self, rows: Rows) -> bool:
        walked = self._walk(rows)
        return bool(walked) and all(
            self._sizes.get(kind, set()) <= _sizes(kind, row, numbers)
            for kind, row, numbers in walked
        )

    def admits(self, rows: Rows) -> bool:
        return self.counts_agree(rows) and all(
            width(row) == self._widths.get(kind, max(width(row), kind in self.ragged))
            and all(self._fits(place, token, numbers) for place, token in self._places(kind, row))
            for kind, row, numbers in self._walk(rows)
        )

    def _fits(self, place: Place, token: str, numbers: dict[Place, int]) -> bool:
        if place not in self._tokens:
            return False
        if any((integer(token) or 0) > numbers.get(top, 0) for top in self._ceilings[place]):
            return False
        if place in self._counts:
            return token == "0" if set(self._tokens[place]) == {"0"} else (integer(token) or 0) >= 1
        if place[0] in self._spelt:
            return True
        if span := self._ranges[place]:
            return _range([token]) is not None and span[0] <= float(token) <= span[1]
        if len(self._tokens[place]) <= 8:  # keywords
            return token in self._tokens[place]
        return len(self._lengths[place]) > 1 or len(token) in self._lengths[place]

    def _walk(self, rows: Rows) -> list[tuple[int, list[str], dict[Place, int]]]:
        """Each row with its kind, and with the latest number at each place that could count."""
        walked = []
        numbers: dict[Place, int] = {}
        for kind, row in zip(layouts.kinds(self._layout, rows) or (), rows, strict=False):
            own = enumerate(map(integer, row[:COUNT_COLUMNS]))
            numbers = numbers | {(kind, column): n for column, n in own if n is not None}
            walked.append((kind, row, numbers))
        return walked

    def _places(self, kind: int, row: list[str]) -> Iterator[tuple[Place, str]]:
        for column, token in enumerate(row):
            if token:
                own = kind in self._widths or (kind, column) in self._counts
                yield (kind, column if own else -1), token


def _sizes(kind: int, row: list[str], numbers: dict[Place, int]) -> set[Size]:
    found = set()
    for place, number in numbers.items():
        rest = row[place[1] + 1 :] if place[0] == kind else row
        found |= {
            Size(place, kind, False, fewer) for fewer in (0, 1) if width(rest) == number - fewer
        }
        if width(rest) == 1 and len("".join(rest)) == number:
            found.add(Size(place, kind, True, 0))
    return found


def _range(tokens: list[str]) -> tuple[float, float] | None:
    if not all(integer(token) is not None or _DECIMAL.fullmatch(token) for token in tokens):
        return None
    values = list(map(float, tokens))
    return min(values), max(values)
