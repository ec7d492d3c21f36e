"""Takes a valid input apart, so that the shrinker can edit it and write it out again.

Each value becomes a `Cell`, which knows the cells, arrays and repeats that depend on it. An edit
need not keep the input consistent, because writing repairs what it can. It goes through the input
in order, clamps each value to the range that it now has, and cuts each array, repeat and word to
the length that it now has. So lowering `n` is enough to shorten `a[n]`. It also moves a value to
the nearest that meets its conditions, balances brackets, and makes up for a total that is now off.
Writing never adds anything, and it does not repair rules such as `distinct`, so the result must
still be validated.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from judge.inputs import arithmetic, brackets, conditions, lookups, tokens
from judge.inputs.arithmetic import Expression, Number, Values
from judge.inputs.description import (
    INDEX,
    Description,
    Domain,
    Field,
    Graph,
    Item,
    Line,
    Repeat,
    Total,
    Value,
)
from judge.inputs.validate import Reading


@dataclass(eq=False)
class Cell:
    """One value of an input."""

    name: str
    domain: Domain
    value: Value
    source: Field
    original: Value  # Its value when the input was read.
    # What depends on it: the cells that it bounds from above, and the series that it counts.
    followers: list[Cell | Series] = field(default_factory=list)
    gap: int | None = None  # Where a word that is too long loses letters. None means at its end.
    ends: tuple[int, int] = (0, 0)  # Its range when the input was read.
    unwritten: bool = False


@dataclass(eq=False)
class Series:
    """An array, whose members are cells, or a repeat, whose members are blocks."""

    source: Field | Repeat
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


class _Addend(NamedTuple):
    """A cell as it was written, with the range that it had and what it added to a total."""

    cell: Cell
    value: Value
    ends: tuple[int, int]
    amount: Number


class Parts:
    """An input as a tree of rows and series. `reading` is what `validate` returned for it."""

    def __init__(self, description: Description, data: bytes, reading: Reading) -> None:
        self._description, self._open_count = description, reading.open_count
        self._lines, self._alternatives = iter(data.split(b"\n")), iter(reading.alternatives)
        self._has_index = INDEX not in description.domains
        self.cells: list[Cell] = []  # They are in the order of the input.
        self._arrays: dict[
            str, list[Cell]
        ] = {}  # By its key, the latest of each that is looked up.
        self._written: dict[str, Cell] = {}  # The latest cell of each name that has been written.
        self._is_repaired = False  # Whether a total has changed a cell that was already written.
        self._top = self._read(description.items, {}, {})

    def _read(self, items: Sequence[Item], outer: dict[str, Cell], values: Values) -> Block:
        scope, block = dict(outer), Block()
        for item in items:
            if isinstance(item, Line):
                block.append(self._read_line(item, scope, values))
                continue
            rounds: list[Block] = []
            block.append(series := self._series(item, item.times, rounds, scope, values))
            series.graphs = item.graphs
            for name in {name for graph in item.graphs for name in graph.high.names} & scope.keys():
                scope[name].followers += [] if series in scope[name].followers else [series]
            for index in range(int(item.times.value(values))):
                rounds.append(self._read(item.body, scope, self._at(index, series, values)))
        return block

    def _at(self, index: int, series: Series, values: Values) -> Values:
        if isinstance(series.source, Repeat) and series.source.counter:
            values = values | {series.source.counter: index + 1}
        return values | {INDEX: index + 1} if self._has_index else values

    def _series(
        self,
        source: Field | Repeat,
        count: Expression,
        members: list[Cell] | list[Block],
        scope: dict[str, Cell],
        values: Values,
    ) -> Series:
        series = Series(source, count, members, self._used_by(count, scope, values))
        for counter in series.counters:
            counter.followers.append(series)
        lookups.begin(source.starts, values)
        self._arrays |= {key: [] for key in source.starts}
        return series

    def _used_by(self, size: Expression, scope: dict[str, Cell], values: Values) -> list[Cell]:
        """Returns the cells that a count or an upper end uses, such as `n` or `k[i]`."""
        found = [scope[name] for name in size.names if name in scope]
        for lookup in arithmetic.lookups_in(size) if self._arrays else ():
            if len(lookup.operands) == 1:
                with contextlib.suppress(ArithmeticError):  # It may be where an `or` skips it.
                    place = int(lookup.operands[0].value(values))
                    found += self._arrays[lookup.sign][max(place - 1, 0) : place]
        return found

    def _read_line(self, line: Line, scope: dict[str, Cell], values: Values) -> Row:
        text = b"%d" % self._open_count if line.unwritten else next(self._lines, b"")
        words, row = iter(text.split()), Row([], line.unwritten)
        number = next(self._alternatives) if len(line.alternatives) > 1 else 0
        for place, one in enumerate(fields := line.alternatives[number]):
            if one.unwritten:
                left = list(words)
                words, count = iter(left), len(left) - len(fields[place + 2 :])
                scope[one.name] = cell = self._cell(one, b"%d" % count, scope, values)
                values[one.name], cell.unwritten = count, True
                row.parts.append(cell)
            elif one.length:
                cells: list[Cell] = []
                row.parts.append(series := self._series(one, one.length, cells, scope, values))
                for index in range(int(one.length.value(values))):
                    inner = self._at(index, series, values)
                    cells.append(self._cell(one, next(words), scope, inner))
            elif one.name:
                scope[one.name] = cell = self._cell(one, next(words, b""), scope, values)
                values[one.name] = cell.domain.number(cell.value)
                row.parts.append(cell)
            else:
                row.parts.append(next(words).decode())
        return row

    def _cell(self, source: Field, word: bytes, scope: dict[str, Cell], values: Values) -> Cell:
        domain = self._description.domains[source.name]
        value = tokens.one(word, domain, values)
        cell = Cell(source.name, domain, value, source, value, ends=domain.ends(values))
        for earlier in self._used_by(domain.high, scope, values):
            earlier.followers.append(cell)
        if source.kept:
            lookups.keep(source.name, (domain.number(value),), values)
            self._arrays[source.kept[0]].append(cell)
        self.cells.append(cell)
        return cell

    def text(self) -> bytes:
        """Writes the input as it now is, with the repairs that the module describes."""
        self._is_repaired = False
        lines = list(self._write(self._top, {}))
        if self._is_repaired:
            lines = list(self._write(self._top, {}))
        return "".join(line + "\n" for line in lines).encode()

    def _write(self, block: Block, values: Values) -> Iterator[str]:
        for node in block:
            if isinstance(node, Row):
                words = [word for part in node.parts for word in self._words(part, values)]
                yield from () if node.unwritten else [" ".join(words).rstrip()]
                continue
            for member, inner in self._members(node, values):
                assert isinstance(member, list)
                yield from self._write(member, inner)

    def _members(self, series: Series, values: Values) -> Iterator[tuple[Cell | Block, Values]]:
        """Yields the members that are left, each with the values that it sees."""
        members = _fitted(series, values)
        lookups.begin(series.source.starts, values)
        values.update({total.key: [] for total in series.source.checks})
        for index, member in enumerate(members):
            yield member, self._at(index, series, values)
        for total in series.source.checks:
            self._make_up(total, values)

    def _words(self, part: Cell | Series | str, values: Values) -> Iterator[str]:
        if isinstance(part, str):
            yield part
        elif isinstance(part, Series):
            for cell, inner in self._members(part, values):
                assert isinstance(cell, Cell)
                yield from self._words(cell, inner)
        else:
            source, domain, ends = part.source, part.domain, part.domain.ends(values)
            value = _repaired(part, *ends, values)
            values[part.name], self._written[part.name] = domain.number(value), part
            if source.kept:
                lookups.keep(part.name, (values[part.name],), values)
            for total in source.totals:
                addend = _Addend(part, value, ends, total.amount(value, domain, values))
                if total in source.checks and not source.length:
                    values[total.key] = [addend]
                    self._make_up(total, values)
                else:
                    values[total.key].append(addend)
            yield from () if part.unwritten else [domain.text(value)]

    def _make_up(self, total: Total, values: Values) -> None:
        """Brings a total that is off back into its range, with cells that the edit left alone.

        If its bound is a variable, as in `sum a: s..s`, that follows the total. Otherwise the last
        values of a plain sum make up the difference, and a letter that was cut out is put back.
        """
        addends: list[_Addend] = values[total.key]
        found = sum(addend.amount for addend in addends)
        if not (lacking := total.nearest(found, values) - found):
            return
        self._is_repaired, end = True, total.least if lacking > 0 else total.most
        for bound in (cell for name, cell in self._written.items() if end and end.is_just(name)):
            value = bound.domain.scaled(found, found)[0]
            is_free = bound.value == bound.original and not bound.domain.is_word
            if is_free and bound.ends[0] <= value <= bound.ends[1]:
                bound.value = value
                return
        for cell, old, (low, high), amount in reversed(addends):
            if total.symbols and cell.domain.letters and lacking > 0:
                lacking -= _put_back(cell, str(old), min(total.symbols), int(lacking))
            elif (
                total.of.is_just(cell.name) and isinstance(old, int) and cell.value == cell.original
            ):
                wanted = cell.domain.scaled(amount + lacking, amount + lacking)[0]
                cell.value = max(min(wanted, old if cell.followers else high), low)
                lacking -= cell.domain.number(cell.value) - amount


def _put_back(cell: Cell, written: str, letter: str, most: int) -> int:
    """Writes a letter over the last letters of a word that nothing counts. Returns how many."""
    word = list(now if len(now := str(cell.value)) == len(written) else written)
    counted = {symbol for total in cell.source.totals for symbol in total.symbols}
    places = [place for place, one in enumerate(word) if one not in counted][-most:]
    for place in places:
        word[place] = letter
    cell.value = "".join(word)
    return len(places)


def _repaired(cell: Cell, low: int, high: int, values: Values) -> Value:
    """Returns a cell's value, brought within its range and its conditions as far as it can be."""
    value, domain = cell.value, cell.domain
    if domain.choices:
        return value
    number = max(min(value, high), low) if isinstance(value, int) else min(len(value), high)
    if domain.conditions:
        numbers = conditions.candidates(domain, values, low, high)
        allowed = conditions.nearest(number, numbers, conditions.test_of(cell.name, domain, values))
        number = number if allowed is None else allowed
    if isinstance(value, int):
        return number
    if (surplus := len(value) - number) > 0:
        start = number if cell.gap is None else min(cell.gap, number)
        value = value[:start] + value[start + surplus :]
    if domain.letters and domain.letters.brackets:
        return brackets.balanced(value, domain.letters.brackets, domain.letters.middle)
    return value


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
