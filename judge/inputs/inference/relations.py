"""Guesses the relations that statements most often have, on less evidence than `properties` asks.

A sample holds two or three queries and one `k`, which proves nothing. But `l <= r <= n` and
`k <= n` are so common that they are the better guess wherever the samples allow them. Without
them, `stress` would blame a solution for inputs that the problem rules out.
"""

import itertools
from collections.abc import Mapping

from judge.inputs.inference.columns import Column, Type
from judge.inputs.inference.layout import Repeat, Term, Variable
from judge.inputs.inference.line_forms import Format
from judge.inputs.inference.properties import Properties

_ROWS_FOR_A_RANGE = 2
_ROWS_WITH_NO_SIZE = 3  # For `n k`, where n counts nothing.


def add_usual(
    format: Format, tables: Mapping[int, Repeat], properties: dict[Variable, Properties]
) -> None:
    """Adds the relations to `properties`."""
    counters = format.counters()
    lengths = {term.variable for c in format.columns for term in (c.length, c.letters) if term}

    def bound(column: Column, **ends: Term | None) -> None:
        found = properties[column.variable]
        missing = {end: term for end, term in ends.items() if not getattr(found, end)}
        properties[column.variable] = found._replace(**missing)  # type: ignore[arg-type]

    for line, alternatives in format.lines.items():
        table = tables.get(line)
        # The values in a table may be positions in an array, unless the table is as long as that.
        sizes = lengths - {table.times.variable if table.times else None} if table else counters
        for alternative in alternatives:
            free = [
                column
                for column in alternative.columns
                if column.type is Type.INTEGER
                and not column.length
                and column.variable not in counters
            ]
            for left, right in itertools.pairwise(free):
                size = _first_bound(right, [one for one in right.earlier if one in sizes])
                if size and _is_a_range(left, right):
                    bound(left, at_most=size)
                    bound(right, at_least=Term(left.variable), at_most=size)
            for column in free[:1] if table else free:
                earlier = [one for one in column.earlier if one in sizes]
                if not (counters or table) and len(column.rows) >= _ROWS_WITH_NO_SIZE:
                    earlier = [one for one in column.earlier[:1] if not one.is_word]
                bound(column, at_most=_first_bound(column, earlier))


def _values(column: Column) -> list[int]:
    return list(map(int, column.all_tokens()))


def _first_bound(column: Column, candidates: list[Variable]) -> Term | None:
    for term in (Term(variable) for variable in candidates if not variable.is_word):
        pairs = zip(_values(column), column.rows, strict=True)
        if all(0 <= value <= term.at(row) for value, row in pairs):
            return term
    return None


def _is_a_range(left: Column, right: Column) -> bool:
    pairs = list(zip(_values(left), _values(right), strict=True))
    are_in_order = all(0 <= low <= high for low, high in pairs)
    return are_in_order and len(pairs) >= _ROWS_FOR_A_RANGE and any(a < b for a, b in pairs)
