"""Takes a valid input apart, so that the shrinker can edit it and write it out again.

Each value becomes a `Cell`, which knows the cells, arrays and repeats that depend on it. An edit
need not keep the input consistent, because writing repairs what it can. It goes through the input
in order, clamps each value to the range that it now has, and cuts each array, repeat and word to
the length that it now has. So lowering `n` is enough to shorten `a[n]`. Writing never adds
anything, and it does not repair rules such as `distinct`, so the result must still be validated.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from judge.inputs import tokens
from judge.inputs.arithmetic import Expression, Values
from judge.inputs.description import INDEX, Description, Domain, Graph, Item, Line, Value
from judge.inputs.validate import Reading


@dataclass(eq=False)
class Cell:
    """One value of an input."""

    name: str
    domain: Domain
    value: Value
    # What depends on it: the cells that it bounds from above, and the series that it counts.
    followers: list[Cell | Series] = field(default_factory=list)
    gap: int | None = None  # Where a word that is too long loses letters. None means at its end.
    ends: tuple[int, int] = (0, 0)  # Its range when the input was read.
    unwritten: bool = False


@dataclass(eq=False)
class Series:
    """An array, whose members are cells, or a repeat, whose members are blocks."""

    count: Expression
    members: list[Cell] | list[Block]
    counters: list[Cell]  # The cells that `count` uses.
    graphs: tuple[Graph, ...] = ()
    gap: int | None = None  # Where it loses members if it is too long. None means at its end.


@dataclass(eq=False)
class Row:
    """One line of an input. A part that is a string is a literal."""

    parts: list[Cell | Series | str]
    unwritten: bool = False


Block = list[Row | Series]


class Parts:
    """An input as a tree of rows and series. `reading` is what `validate` returned for it."""

    def __init__(self, description: Description, data: bytes, reading: Reading) -> None:
        self._description, self._open_count = description, reading.open_count
        self._lines, self._alternatives = iter(data.split(b"\n")), iter(reading.alternatives)
        self._has_index = INDEX not in description.domains
        self.cells: list[Cell] = []  # They are in the order of the input.
        self._top = self._read(description.items, {}, {})

    def _read(self, items: Sequence[Item], outer: dict[str, Cell], values: Values) -> Block:
        scope, block = dict(outer), Block()
        for item in items:
            if isinstance(item, Line):
                block.append(self._read_line(item, scope, values))
                continue
            rounds: list[Block] = []
            block.append(series := self._series(item.times, rounds, scope))
            series.graphs = item.graphs
            for name in {name for graph in item.graphs for name in graph.high.names}:
                scope[name].followers += [] if series in scope[name].followers else [series]
            for index in range(int(item.times.value(values))):
                rounds.append(self._read(item.body, scope, self._at(index, values)))
        return block

    def _at(self, index: int, values: Values) -> Values:
        return values | {INDEX: index + 1} if self._has_index else values

    def _series(
        self, count: Expression, members: list[Cell] | list[Block], scope: dict[str, Cell]
    ) -> Series:
        series = Series(count, members, [scope[name] for name in count.names if name in scope])
        for counter in series.counters:
            counter.followers.append(series)
        return series

    def _read_line(self, line: Line, scope: dict[str, Cell], values: Values) -> Row:
        text = b"%d" % self._open_count if line.unwritten else next(self._lines, b"")
        words, row = iter(text.split()), Row([], line.unwritten)
        number = next(self._alternatives) if len(line.alternatives) > 1 else 0
        for place, one in enumerate(fields := line.alternatives[number]):
            if one.unwritten:
                left = list(words)
                words, count = iter(left), len(left) - len(fields[place + 2 :])
                scope[one.name] = cell = self._cell(one.name, b"%d" % count, scope, values)
                values[one.name], cell.unwritten = count, True
                row.parts.append(cell)
            elif one.length:
                cells: list[Cell] = []
                row.parts.append(self._series(one.length, cells, scope))
                for index in range(int(one.length.value(values))):
                    cells.append(self._cell(one.name, next(words), scope, self._at(index, values)))
            elif one.name:
                scope[one.name] = cell = self._cell(one.name, next(words, b""), scope, values)
                values[one.name] = cell.domain.number(cell.value)
                row.parts.append(cell)
            else:
                row.parts.append(next(words).decode())
        return row

    def _cell(self, name: str, word: bytes, scope: dict[str, Cell], values: Values) -> Cell:
        domain = self._description.domains[name]
        cell = Cell(name, domain, tokens.one(word, domain, values), ends=domain.ends(values))
        for earlier in domain.high.names & scope.keys():
            scope[earlier].followers.append(cell)
        self.cells.append(cell)
        return cell

    def text(self) -> bytes:
        """Writes the input as it now is, with the repairs that the module describes."""
        return "".join(line + "\n" for line in self._write(self._top, {})).encode()

    def _write(self, block: Block, values: Values) -> Iterator[str]:
        for node in block:
            if isinstance(node, Row):
                words = [word for part in node.parts for word in self._words(part, values)]
                yield from () if node.unwritten else [" ".join(words).rstrip()]
                continue
            for index, inner in enumerate(_fitted(node, values)):
                assert isinstance(inner, list)
                yield from self._write(inner, self._at(index, values))

    def _words(self, part: Cell | Series | str, values: Values) -> Iterator[str]:
        if isinstance(part, str):
            yield part
        elif isinstance(part, Series):
            for index, cell in enumerate(_fitted(part, values)):
                assert isinstance(cell, Cell)
                yield from self._words(cell, self._at(index, values))
        else:
            low, high = part.domain.ends(values)
            if isinstance(value := part.value, int):
                value = max(min(value, high), low)
            elif part.domain.letters and (surplus := len(value) - high) > 0:
                start = high if part.gap is None else min(part.gap, high)
                value = value[:start] + value[start + surplus :]
            values[part.name] = part.domain.number(value)
            yield from () if part.unwritten else [part.domain.text(value)]


def cells_in(members: Sequence[Cell | Block | Row | Series | str]) -> Iterator[Cell]:
    """Yields the cells at any depth, in the order of the input."""
    for member in members:
        if isinstance(member, Cell):
            yield member
        elif isinstance(member, Row):
            yield from cells_in(member.parts)
        elif not isinstance(member, str):
            yield from cells_in(member if isinstance(member, list) else member.members)


def _fitted(series: Series, values: Values) -> Sequence[Cell | Block]:
    """Returns the members that the count still allows. The surplus is dropped at the `gap`."""
    members, count = series.members, max(int(series.count.value(values)), 0)
    if (surplus := len(members) - count) <= 0:
        return members
    start = count if series.gap is None else min(series.gap, count)
    kept: list[Cell | Block] = [*members[:start], *members[start + surplus :]]
    columns: dict[str, list[Cell]] = {}
    for cell in cells_in(kept):
        if cell.domain.complete and cell.domain.end_names <= values.keys():
            columns.setdefault(cell.name, []).append(cell)
    for column in columns.values():
        if len(column) == count:  # Renumbering keeps a permutation a permutation.
            rank(column, column[0].domain.ends(values)[0])
    return kept


def rank(cells: Sequence[Cell], first: int) -> None:
    """Renumbers the cells from `first` with no gaps, and keeps their order and their ties."""
    ranks = {value: n for n, value in enumerate(sorted({cell.value for cell in cells}), first)}
    for cell in cells:
        cell.value = ranks[cell.value]
