"""Finds what all the values of a variable share: an order, or a bound by an earlier value.

Each recogniser in `PROPERTIES` checks that its property holds in every input. Whether that is
enough depends on the `Source`. A property of a generator's inputs is claimed at once: the shrinker
will preserve it, and a needless claim only leaves the result a little larger. Samples are few and
small, so much holds in them by chance, and a wrong claim would hide failing inputs from `stress`.
So a recogniser also says how much evidence it needs from samples.

A word is bounded by its length, and ordered as text.
"""

import enum
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from judge.inputs.inference.columns import Column, Type
from judge.inputs.inference.layout import Repeat, Row, Term, Variable

INDEX = Variable(-1, -1)  # It stands for the position in an array or a repeat.


class Source(enum.Enum):
    """Where the example inputs come from."""

    SAMPLES = enum.auto()
    GENERATOR = enum.auto()

    def is_enough(self, evidence: float, needed_from_samples: float) -> bool:
        return self is Source.GENERATOR or evidence >= needed_from_samples


class Properties(NamedTuple):
    low: int = 0  # The smallest value seen.
    high: int = 0  # The largest value seen.
    order: tuple[str, ...] = ()  # The words `distinct` and `sorted`, as a rule has them.
    is_permutation: bool = False  # If so, its values run from `low` to `at_most`.
    at_most: Term | None = None
    at_least: Term | None = None
    differs_from: Variable | None = None


def properties_of(column: Column, table: Repeat | None, source: Source) -> Properties:
    """`table` is the repeat whose only line holds the column, if there is one."""
    seen = _Observed(column, table, source)
    if not seen.rows:
        return Properties()
    found = Properties(min(seen.lows), max(seen.highs))
    for types, recognise in PROPERTIES:
        if column.type in types and not found.is_permutation:  # A permutation says it all.
            found = recognise(seen, found) or found
    return found


class _Observed:
    """The values of a column, arranged in the ways that the recognisers need."""

    def __init__(self, column: Column, table: Repeat | None, source: Source) -> None:
        self.column, self.source = column, source
        self.times = table.times if table else None
        is_word = column.type is Type.WORD
        self.rows = [row for row in column.rows if column.tokens(row)]
        sizes = [list(map(len if is_word else int, column.tokens(row))) for row in self.rows]
        self.lows, self.highs = list(map(min, sizes)), list(map(max, sizes))  # Of each row.
        self.count = sum(map(len, sizes))
        self.earlier = [variable for variable in column.earlier if variable.is_word == is_word]
        # A run is the values that an order holds within: one array, or one pass through a table.
        runs: list[list[str]] = []
        if column.length:
            runs = list(map(column.tokens, column.rows))
        elif table and not column.variable.keyword:
            runs = [[column.tokens(row)[0] for row in rows] for rows in passes(column.rows)]
        self.runs: Sequence[list[Any]] = runs if is_word else [list(map(int, run)) for run in runs]


def passes(rows: list[Row]) -> Iterator[list[Row]]:
    """Splits the rows of a table at each place where the table starts again."""
    starts = [index for index, row in enumerate(rows) if row.position == 1]
    return (rows[begin:end] for begin, end in itertools.pairwise([*starts, len(rows)]))


def upper_bound(
    earlier: list[Variable], rows: list[Row], highs: list[int], low: int
) -> Term | None:
    """Finds the tightest of the earlier variables that bounds the highest value of each row.

    A bound that no value comes within a fifth of is put down to chance. One that is never reached
    is taken to be strict, if the values start at 0 or stand on the same line as the bound.
    """
    found, highest = [], max(highs)
    for variable in earlier:
        bounds = list(map(Term(variable).at, rows))
        gaps = [bound - high for bound, high in zip(bounds, highs, strict=True)]
        if min(gaps) >= 0 and highest * 5 >= (min(bounds) - 1) * 4:
            is_strict = min(gaps) > 0 and (low == 0 or variable.line == rows[0].line)
            found.append((sum(gaps), Term(variable, -is_strict)))
    return min(found, key=lambda pair: pair[0])[1] if found else None


def _choices(seen: _Observed, found: Properties) -> float:
    return math.inf if seen.column.type is Type.WORD else found.high - found.low + 1


def _distinct(seen: _Observed, found: Properties) -> Properties | None:
    """By the birthday problem, the evidence is the square of a run's length over the choices."""
    lengths, choices = [len(run) for run in seen.runs if len(run) > 1], _choices(seen, found)
    if not lengths or any(len(set(run)) < len(run) for run in seen.runs):
        return None
    if not seen.source.is_enough(sum(n**2 / choices for n in lengths if n < choices), 14):
        return None
    return found._replace(order=(*found.order, "distinct"))


def _sorted(seen: _Observed, found: Properties) -> Properties | None:
    """The evidence is in bits: n different values are sorted by chance once in n! times."""
    varied = [run for run in seen.runs if len(set(run)) > 1]
    if not varied or any(run != sorted(run) for run in varied):
        return None
    telling = (run for run in varied if len(run) < _choices(seen, found))
    if not seen.source.is_enough(sum(_log_factorial(len(set(run))) for run in telling), 14):
        return None
    return found._replace(order=(*found.order, "sorted"))


def _permutation(seen: _Observed, found: Properties) -> Properties | None:
    """The evidence is in bits: n values up to n are a permutation by chance n! in n^n times.

    Sorted runs are no evidence, since people write `1 2 3` for any list.
    """
    column, first = seen.column, found.low
    if first not in (0, 1):
        return None
    if any(sorted(run) != list(range(first, first + len(run))) for run in seen.runs):
        return None
    shuffled = [len(run) for run in seen.runs if run != sorted(run)]
    bits = sum(n * math.log2(n) - _log_factorial(n) for n in shuffled)
    if not (shuffled and seen.source.is_enough(bits, 4)):
        return None
    heads = [row for row in column.rows if column.length or row.position == 1]
    for variable in seen.earlier:
        if list(map(Term(variable).at, heads)) == list(map(len, seen.runs)):
            return found._replace(is_permutation=True, at_most=Term(variable, first - 1))
    return None


def _at_most_its_index(seen: _Observed, found: Properties) -> Properties | None:
    """Recognises a list of parents, each before its child. In samples, it must hold n-1 values."""
    gaps = [index - value for run in seen.runs for index, value in enumerate(run, 1)]
    if len(gaps) < 8 or min(gaps) not in (0, 1) or found.low < 0 or found.high < 3:
        return None
    count = seen.column.length or seen.times
    if seen.source is Source.SAMPLES and not (count and count.plus):
        return None
    return found._replace(at_most=Term(INDEX, -min(gaps)))


def _at_most_an_earlier_value(seen: _Observed, found: Properties) -> Properties | None:
    """Recognises `a: 1..n`. The evidence is the number of values.

    In a small sample, any values tend to stay below their own count. So it takes many values,
    unless they look like queries: a table's values, bounded by another line but not by their count.
    """
    if found.at_most or found.low < 0:
        return None

    def needed(variable: Variable) -> int:
        is_query = seen.times not in (None, Term(variable)) and not seen.column.length
        return 4 if is_query and variable.line != seen.column.variable.line else 24

    earlier = [one for one in seen.earlier if seen.source.is_enough(seen.count, needed(one))]
    return found._replace(at_most=upper_bound(earlier, seen.rows, seen.highs, found.low))


def _compared_within_its_line(seen: _Observed, found: Properties) -> Properties | None:
    """Recognises `r: l..n`, or else `v: 1..n except u`. The evidence is the number of rows.

    From samples, only the first of these is claimed, and only against the value just before.
    """
    own, is_generated = seen.column.variable, seen.source is Source.GENERATOR
    if seen.column.length or not seen.source.is_enough(len(seen.rows), 4 if found.at_most else 8):
        return None
    for other in reversed(seen.earlier):
        if other.line != own.line or not (is_generated or other.column == own.column - 1):
            break
        others = list(map(Term(other).at, seen.rows))
        if max(others) < found.low or min(others) > found.high:
            continue  # Their ranges do not overlap, so the ranges already say it.
        gaps = [value - that for value, that in zip(seen.lows, others, strict=True)]
        if min(gaps) >= 0:
            return found._replace(at_least=Term(other, int(is_generated and min(gaps) > 0)))
        lower, higher = sorted((max(others), found.high))
        share_a_range = higher <= 1.25 * lower + 1
        if is_generated and len(gaps) >= 8 and all(gaps) and max(gaps) > 0 and share_a_range:
            return found._replace(differs_from=other)
    return None


def _log_factorial(n: int) -> float:
    return math.lgamma(n + 1) / math.log(2)


# Each recogniser sees what those above it have found, and returns None if it has nothing to add.
PROPERTIES = (
    ({Type.INTEGER, Type.WORD}, _distinct),
    ({Type.INTEGER, Type.WORD}, _sorted),
    ({Type.INTEGER}, _permutation),
    ({Type.INTEGER}, _at_most_its_index),
    ({Type.INTEGER, Type.WORD}, _at_most_an_earlier_value),
    ({Type.INTEGER}, _compared_within_its_line),
)
