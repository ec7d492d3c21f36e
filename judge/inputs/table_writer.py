"""Writes a long repeated line column by column, which is several times as fast as row by row.

Each alternative gets columns of its own, so a pattern such as "sorted" holds among the rows of that
alternative. A tied column, such as `r: l..n`, is drawn to its pattern over all the values that any
row allows, and each value is then moved into the range of its own row.
"""

from collections.abc import Callable, Sequence
from typing import cast

from judge.inputs import numerals, tables
from judge.inputs.arithmetic import Values
from judge.inputs.chooser import ValueChooser
from judge.inputs.description import INDEX, Description, Domain, Field, Line, Repeat, Value
from judge.inputs.feasibility import Stuck
from judge.inputs.tables import Columns

LEAST_ROWS = (
    64  # Fewer are written one by one, where a tied value follows its pattern more closely.
)

# Draws so many values of a field whose range is the same in all rows, given the fields after it.
Draw = Callable[[Field, Sequence[Field], int], list[Value]]


class TableWriter:
    def __init__(self, description: Description, chooser: ValueChooser) -> None:
        self._domains, self._chooser = description.domains, chooser

    def can_write(self, repeat: Repeat) -> bool:
        """It cannot look ahead, so no tied value may have another tied to it, or a joint rule.

        A condition must be one that a whole column can be made to meet as it is drawn.
        """
        if not tables.is_table(repeat, self._domains):
            return False
        own = {field.name: self._domains[field.name] for field in repeat.columns}
        if not repeat.row and any(domain.distinct for domain in own.values()):
            return False
        ends = {name for graph in repeat.graphs for name in graph.ends}
        ends |= {name for points in repeat.points for name in points.names}
        tied = {name for name, domain in own.items() if domain.end_names & {*own, INDEX}} - ends
        for name, domain in own.items():
            looks_back = any(one.unfinished for one in domain.conditions)
            is_tied = name in tied or domain.condition_names & {*own, INDEX} or domain.excepted
            if domain.conditions and name not in ends and (looks_back or is_tied or domain.is_word):
                return False
        return not any(
            domain.end_names & tied or (domain.is_joint and (name in tied or domain.excepted))
            for name, domain in own.items()
        )

    def lines(
        self, line: Line, taken: list[int], values: Values, ready: Columns, draw: Draw
    ) -> list[str]:
        """`taken` is each row's alternative. `ready` holds the columns of graphs and points.

        Rows of nothing but integers come as one text.
        """
        if len(line.alternatives) == 1:
            fields, count = line.alternatives[0], len(taken)
            columns = self._columns(fields, range(1, count + 1), values, ready, draw)
            if not all(field.name and self._domains[field.name].is_integer for field in fields):
                return self._rows(fields, columns, count)
            numbers = [0] * (count * len(fields))
            for place, field in enumerate(fields):
                numbers[place :: len(fields)] = columns[field.name]
            return [numerals.table(numbers, len(fields))]
        written = []
        for number, fields in enumerate(line.alternatives):
            places = [place for place, one in enumerate(taken, 1) if one == number]
            columns = self._columns(fields, places, values, {}, draw) if places else {}
            written.append(iter(self._rows(fields, columns, len(places)) if places else ()))
        return [next(written[number]) for number in taken]

    def _columns(
        self,
        fields: Sequence[Field],
        places: Sequence[int],
        values: Values,
        ready: Columns,
        draw: Draw,
    ) -> Columns:
        count = len(places)
        columns: Columns = {} if INDEX in self._domains else {INDEX: places}
        for place, field in enumerate(fields, 1):
            if not field.name:
                continue
            name, domain = field.name, self._domains[field.name]
            if name in ready:
                column = ready[name]
            elif domain.end_names & columns.keys():
                column = self.tied(name, values, columns, count)
            else:
                column = self._allowed(draw(field, fields[place:], count), domain, values, columns)
            columns[name] = column
        return columns

    def _rows(self, fields: Sequence[Field], columns: Columns, count: int) -> list[str]:
        written = []
        for field in fields:
            if field.name:
                written.append(texts(columns[field.name], self._domains[field.name]))
            else:
                self._chooser.meter.literal(field.literal, count)
                written.append([field.literal] * count)
        rows = map(" ".join, zip(*written, strict=True))
        return list(map(str.rstrip, rows) if self._may_end_empty(fields) else rows)

    def _may_end_empty(self, fields: Sequence[Field]) -> bool:
        return bool(fields[-1].name and self._domains[fields[-1].name].letters)

    def tied(self, name: str, values: Values, columns: Columns, count: int) -> list[Value]:
        domain = self._domains[name]
        lows = tables.by_row(domain.low, values, columns, count)
        highs = tables.by_row(domain.high, values, columns, count)
        drawn = self._chooser.numbers_between(name, lows, highs)
        return self._allowed(cast("list[Value]", drawn), domain, values, columns)

    def _allowed(
        self, column: list[Value], domain: Domain, values: Values, columns: Columns
    ) -> list[Value]:
        """Moves each value that an `except` forbids to the nearest that none does."""
        for excepted in domain.excepted if not domain.is_word else ():
            column, forbidden = list(column), tables.by_row(excepted, values, columns, len(column))
            for place, value in enumerate(cast("list[int]", column)):
                if domain.number(value) == forbidden[place]:
                    row = values | {name: cells[place] for name, cells in columns.items()}
                    column[place] = nearest_allowed(value, domain, row)
        return column


def texts(column: Sequence[Value], domain: Domain) -> list[str]:
    if domain.is_word:
        return cast("list[str]", list(column))
    if domain.digits:
        return list(map(domain.text, column))
    return numerals.texts(cast("list[int]", column))


def nearest_allowed(value: int, domain: Domain, values: Values) -> int:
    """Returns the nearest value that no `except` forbids."""
    if not domain.is_excepted(value, values):
        return value
    low, high = domain.ends(values)
    for step in range(1, len(domain.excepted) + 1):
        for other in (value + step, value - step):
            if low <= other <= high and not domain.is_excepted(other, values):
                return other
    raise Stuck.on(domain.rule)
