"""Reads a repeated line column by column, which is several times as fast as value by value.

It is a fast path for `validate`, and never reports an error. If a function returns None, the caller
must read the values one by one, which either succeeds or gives the message.

A column is *tied* if its range differs from row to row, as that of `r: l..n` does. `table_writer`
makes such columns, and shares `by_row` and `is_table`.
"""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from typing import Any

from judge.inputs import integer_lines, tokens
from judge.inputs.arithmetic import Expression, Values
from judge.inputs.description import INDEX, Condition, Domain, Field, Line, Repeat, Value
from judge.inputs.lookups import name_of

Columns = dict[str, Sequence[Any]]  # By name, a value for each row. It may hold INDEX.


def is_table(repeat: Repeat, domains: Mapping[str, Domain]) -> bool:
    """Whether it repeats one line of single values, of which only plain integers are tied."""
    if not (line := repeat.only_line):
        return False
    fields = [field for one in line.alternatives for field in one if field.name]
    if repeat.counter or not line.alternatives[0] or not all(map(_is_simple, fields)):
        return False
    own = {field.name for field in fields}
    is_ordered = any(
        one.sorted or one.parents or one.complete for one in map(domains.__getitem__, own)
    )
    if len(line.alternatives) > 1 and (repeat.graphs or repeat.points or is_ordered):
        return False
    tied = [domains[name] for name in own if domains[name].names & {*own, INDEX}]
    return all(can_be_tied(domain, domains) for domain in tied)


def _is_simple(field: Field) -> bool:
    """Whether it is a single value that nothing outside its own row needs."""
    return not (field.length or field.unwritten or field.is_needed)


def can_be_tied(domain: Domain, domains: Mapping[str, Domain]) -> bool:
    """Whether a variable and all that its rule uses are integers, which need no scaling."""
    used = [domain, *(domains[name] for name in map(name_of, domain.names) if name in domains)]
    parts = (domain.low, domain.high, *domain.excepted)
    is_plain = not any(one.digits or one.is_word for one in used)
    return is_plain and not any(part.digits or part.powers for part in parts)


def by_row(expression: Expression, values: Values, columns: Columns, count: int) -> Sequence[Any]:
    """Evaluates an expression for each row."""
    names = [name for name in expression.names if name in columns]
    if not names:
        return [expression.value(values)] * count
    if expression.is_just(names[0]):
        return columns[names[0]]
    row, found, value = dict(values), [], expression.value
    for cells in zip(*(columns[name] for name in names)):  # noqa: B905  (for Python 3.9)
        row.update(zip(names, cells))  # noqa: B905
        found.append(value(row))
    return found


def read(
    line: Line, rows: list[bytes], domains: Mapping[str, Domain], values: Values
) -> tuple[Columns, list[int]] | None:
    """Returns the columns, and the alternative that each row takes if the line has several.

    In that case a column has the values of one alternative after another, and not row by row.
    """
    if len(line.alternatives) == 1 and (
        found := _integer_rows(line.alternatives[0], rows, domains, values)
    ):
        return found, []
    split = list(map(bytes.split, rows))
    if len(line.alternatives) == 1:
        found = _rows(line.alternatives[0], split, range(1, len(rows) + 1), domains, values)
        return None if found is None else (found, [])
    numbers = {one[0].literal.encode(): number for number, one in enumerate(line.alternatives)}
    if len(numbers) < len(line.alternatives) or b"" in numbers or not all(split):
        return None  # The first word does not tell the alternative.
    taken = [numbers.get(words[0], -1) for words in split]
    if -1 in taken:
        return None
    columns: Columns = {}
    for number, fields in enumerate(line.alternatives):
        places = [place for place, one in enumerate(taken, 1) if one == number]
        own = [split[place - 1] for place in places]
        if (found := _rows(fields, own, places, domains, values) if own else {}) is None:
            return None
        columns.update({name: [*columns.get(name, ()), *more] for name, more in found.items()})
    if any(tokens.out_of_order(cells, domains[name]) for name, cells in columns.items()):
        return None
    return columns, taken


def _integer_rows(
    fields: Sequence[Field], rows: list[bytes], domains: Mapping[str, Domain], values: Values
) -> Columns | None:
    """Reads many tidy rows of nothing but integers."""
    if len(rows) < integer_lines.MANY:
        return None
    if not all(field.name and domains[field.name].is_integer for field in fields):
        return None
    if not (numbers := integer_lines.read(rows, len(fields))):
        return None
    columns: Columns = {} if INDEX in domains else {INDEX: range(1, len(rows) + 1)}
    for place, field in enumerate(fields):
        own = numbers[place :: len(fields)]
        if not are_allowed(own, domains[field.name], values, columns):
            return None
        columns[field.name] = own
    return {field.name: columns[field.name] for field in fields}


def _rows(
    fields: Sequence[Field],
    rows: list[list[bytes]],
    places: Sequence[int],
    domains: Mapping[str, Domain],
    values: Values,
) -> Columns | None:
    if set(map(len, rows)) != {len(fields)}:
        return None
    columns: Columns = {} if INDEX in domains else {INDEX: places}
    for place, field in enumerate(fields):
        cells = list(map(operator.itemgetter(place), rows))
        if not field.name:
            if set(cells) != {field.literal.encode()}:
                return None
        elif (found := column(cells, domains[field.name], values, columns)) is None:
            return None
        else:
            columns[field.name] = found
    return {field.name: columns[field.name] for field in fields if field.name}


def column(
    cells: list[bytes], domain: Domain, values: Values, columns: Columns
) -> Sequence[Value] | None:
    """Reads the values of one variable. `columns` holds those that its rule may be tied to."""
    if domain.is_integer:
        numbers = tokens.all_integers(cells)
        return numbers if numbers and are_allowed(numbers, domain, values, columns) else None
    if domain.digits or domain.conditions:
        return None
    try:
        return tokens.all_words(cells, domain, values)
    except ArithmeticError:  # An earlier row may be at fault, and must be named first.
        return None


def are_allowed(numbers: list[int], domain: Domain, values: Values, columns: Columns) -> bool:
    """Whether each of a variable's integers is seen to meet its range and its conditions."""
    if any(one.unfinished for one in domain.conditions):
        return False
    count = len(numbers)

    def holds(compare: Any, expression: Expression) -> bool:
        return all(map(compare, numbers, by_row(expression, values, columns, count)))

    def passes(condition: Condition) -> bool:
        beside = {**columns, condition.name: numbers}
        return all(by_row(condition.test, values, beside, count))

    try:
        if domain.end_names & columns.keys():
            fits = holds(operator.ge, domain.low) and holds(operator.le, domain.high)
        else:
            low, high = domain.ends(values)
            fits = low <= min(numbers) and max(numbers) <= high
        fits = fits and all(holds(operator.ne, one) for one in domain.excepted)
        return fits and all(map(passes, domain.conditions))
    except ArithmeticError:  # An earlier row may be at fault, and must be named first.
        return False
