"""Finds what each line of a layout holds: an array, single values, or one of several alternatives.

Each recogniser in `FORMS` looks at all the rows of one format line, and yields every reading of its
form that fits them. The cheapest reading wins, and of equally cheap ones the first. Where a
statement says what a line holds, and that fits, it wins over them all.
"""

import math
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from judge.inputs.inference import costs
from judge.inputs.inference.columns import (
    Column,
    Earlier,
    as_integers,
    as_words,
    extended,
    nearest_first,
    typed,
)
from judge.inputs.inference.layout import (
    Cursor,
    Input,
    Layout,
    Mismatch,
    Repeat,
    Row,
    Rows,
    Term,
    Variable,
    follow,
    repeats,
)

_KEYWORD = re.compile(r"[A-Za-z_]{1,12}|[-+*/?!<>=]{1,2}")
_MOST_SCALARS = 8  # On one line.
_MOST_BEFORE_AN_ARRAY = 2
_MOST_KEYWORDS = 6


class Alternative(NamedTuple):
    """One way to write a line. Most lines have only one, which has no keyword."""

    keyword: str
    columns: list[Column]


class Reading(NamedTuple):
    """What one format line may hold, and the cost of that."""

    alternatives: list[Alternative]
    bits: float


class Expected(NamedTuple):
    """What a statement says of one format line."""

    width: int = 0  # How many values and arrays it holds; 0 if that is not known.
    length: Term | None = None  # That of the array which ends it.
    words: frozenset[int] = frozenset()  # The positions of its words.
    has_keywords: bool = False
    integers: frozenset[int] = frozenset()  # The positions of its integers.


Expectations = Mapping[int, Expected]  # By format line.
_NO_STATEMENT: Expectations = {}
_NOTHING_EXPECTED = Expected()


class Format(NamedTuple):
    """A layout, with the cheapest reading of each of its lines."""

    layout: Layout
    lines: dict[int, list[Alternative]]
    earlier: Earlier  # The variables that a line after the layout could use.
    bits: float

    @property
    def columns(self) -> list[Column]:
        return [column for line in self.lines.values() for one in line for column in one.columns]

    def counters(self) -> set[Variable]:
        """Returns the variables that count lines, the values of an array, or letters."""
        terms = [repeat.times for repeat in repeats(self.layout)]
        terms += [term for column in self.columns for term in (column.length, column.letters)]
        return {term.variable for term in terms if term and term.variable}


def read(layout: Layout, inputs: list[Input], expected: Expectations = _NO_STATEMENT) -> Format:
    """Reads whole inputs along a layout. Raises Mismatch."""
    rows: Rows = {}
    if any(follow(layout, Cursor(lines, 0, {}), rows).left > 0 for lines in inputs):
        raise Mismatch
    return fit(layout, rows, expected=expected)


def is_as_expected(format: Format, expected: Expectations) -> bool:
    """Whether the statement gave every line, so that none was chosen by its cost."""
    return all(
        expected[line].has_keywords
        if others
        else len(first.columns) == expected[line].width
        and (
            first.columns[-1].length == expected[line].length or first.columns[-1].variable.is_word
        )
        for line, (first, *others) in format.lines.items()
    )


def fit(
    layout: Layout,
    rows: Rows,
    earlier: Earlier = (),
    table: Repeat | None = None,
    expected: Expectations = _NO_STATEMENT,
) -> Format:
    """Chooses a form for each line. `table` is the repeat whose only line this is, if any.

    Raises Mismatch.
    """
    lines: dict[int, list[Alternative]] = {}
    bits = 0.0
    for item in layout:
        if isinstance(item, Repeat):
            body = _fit_repeat(item, rows, earlier, expected)
            lines |= body.lines
            bits += body.bits
            continue
        if not rows.get(item):
            raise Mismatch
        line = _Line(rows[item], earlier, table, expected=expected.get(item, _NOTHING_EXPECTED))
        if not (reading := _as_expected(line) or _cheapest(line)):
            raise Mismatch
        lines[item] = reading.alternatives
        bits += costs.LINE + reading.bits
        if len(reading.alternatives) == 1:
            earlier = extended(earlier, reading.alternatives[0].columns)
    return Format(layout, lines, earlier, bits)


def _fit_repeat(repeat: Repeat, rows: Rows, earlier: Earlier, expected: Expectations) -> Format:
    line = repeat.only_line
    if line is None and repeat.times:  # The number of tests bounds nothing within a test.
        earlier = tuple(variable for variable in earlier if variable != repeat.times.variable)
    body = fit(repeat.body, rows, earlier, None if line is None else repeat, expected)
    is_one_row = line is not None and len(rows[line]) == 1
    return body._replace(bits=body.bits + costs.repeat(repeat, is_one_row))


def possible_counts(earlier: Earlier) -> Iterator[Term]:
    """Yields what the count of an array or a repeat may be, the likeliest first."""
    for plus, times in costs.COUNTS:
        yield from (Term(variable, plus, times) for variable in earlier if not variable.is_word)


class _Line:
    """The rows of one format line, or those of them that start with one `keyword`."""

    def __init__(
        self,
        rows: list[Row],
        earlier: Earlier,
        table: Repeat | None,
        keyword: str = "",
        expected: Expected = _NOTHING_EXPECTED,
    ) -> None:
        self.expected = expected
        self.rows, self.earlier, self.table, self.keyword = rows, earlier, table, keyword
        widths = {len(row.tokens) for row in rows}
        self.start = 1 if keyword else 0  # Where its values begin.
        self.narrowest = min(widths)
        self.width = self.narrowest if len(widths) == 1 else None
        self._scalars: list[Column] = []  # Kept, since several forms begin with the same ones.

    def scalars(self, stop: int) -> list[Column]:
        """Reads the tokens before position `stop` as single values."""
        for at in range(self.start + len(self._scalars), stop):
            self._scalars.append(self.column(at, extended(self.earlier, self._scalars), None))
        return self._scalars[: stop - self.start]

    def column(self, at: int, earlier: Earlier, length: Term | None) -> Column:
        variable = Variable(self.rows[0].line, at, self.keyword)
        column = Column(variable, self.rows, earlier, length)
        if at in self.expected.integers and (integers := as_integers(column)):
            return integers
        return as_words(column) if at in self.expected.words else typed(column)

    def reading(self, columns: list[Column], extra_bits: float = 0) -> Reading:
        bits = sum(column.bits for column in columns) + extra_bits
        return Reading([Alternative(self.keyword, columns)], bits)


def _cheapest(line: _Line) -> Reading | None:
    readings = (reading for recognise in FORMS for reading in recognise(line))
    return min(readings, key=lambda reading: reading.bits, default=None)


def _as_expected(line: _Line) -> Reading | None:
    width, length, _, has_keywords, _ = line.expected
    if has_keywords:
        return next(_alternatives(line), None)
    if not length:
        return line.reading(line.scalars(width)) if width and width == line.width else None
    at = width - 1
    if line.narrowest < at or any(length.at(row) != len(row.tokens) - at for row in line.rows):
        return None
    before = line.scalars(at)
    return line.reading([*before, line.column(at, extended(line.earlier, before), length)])


def _array(line: _Line) -> Iterator[Reading]:
    """Recognises `a[n]` and `k a[k]`: an array that ends the line, after a few single values."""
    for at in range(line.start, min(line.start + _MOST_BEFORE_AN_ARRAY, line.narrowest) + 1):
        if at and at == line.width:
            break
        before = line.scalars(at)
        earlier = extended(line.earlier, before)
        if length := _array_length(line, at, earlier):
            bits = costs.ARRAY + costs.count(length)
            if line.width is not None:
                bits += costs.coincidence(length, line.width, at, line.table)
            yield line.reading([*before, line.column(at, earlier, length)], bits)


def _array_length(line: _Line, at: int, earlier: Earlier) -> Term | None:
    """An earlier value may give the length. It is a constant only for wide or empty lines."""
    for term in possible_counts(nearest_first(earlier)):
        if all(term.at(row) == len(row.tokens) - at for row in line.rows):
            return term
    if at == line.start and line.width is not None and not 0 < line.width <= 4:
        return Term(None, line.width - at)
    return None


def _scalars(line: _Line) -> Iterator[Reading]:
    """Recognises `n m k`: the same few single values in every row."""
    if line.width and line.width <= _MOST_SCALARS:
        yield line.reading(line.scalars(line.width))


def _alternatives(line: _Line) -> Iterator[Reading]:
    """Recognises `1 i x | 2 l r`: a table whose first token says what the rest of a row holds."""
    if line.keyword or not line.table:
        return
    groups: dict[str, list[Row]] = {}
    for row in line.rows:
        groups.setdefault(row.tokens[0] if row.tokens else "", []).append(row)
    if (bits := _keyword_bits(set(groups), line.rows)) is None:
        if not (line.expected.has_keywords and all(len(keyword) == 1 for keyword in groups)):
            return
        bits = 0
    alternatives = []
    for keyword, rows in sorted(groups.items()):
        if not (reading := _cheapest(_Line(rows, line.earlier, line.table, keyword))):
            return
        alternatives += reading.alternatives
        bits += costs.ALTERNATIVE + reading.bits
    # If a word always follows, the first tokens are more likely names that recur than commands.
    are_word_pairs = line.width == 2 and not any(map(str.isdigit, groups))
    are_word_pairs &= all(c.variable.is_word for one in alternatives for c in one.columns)
    if any(one.columns for one in alternatives) and not are_word_pairs:
        yield Reading(alternatives, bits)


def _keyword_bits(keywords: set[str], rows: list[Row]) -> float | None:
    """Prices the first tokens as keywords, or returns None if they do not look like keywords.

    Keywords are few and they recur. They are either short words or the first few numbers.
    """
    are_numbers = any(map(str.isdigit, keywords))
    if not 1 < len(keywords) <= min(_MOST_KEYWORDS, max(len(rows) / 2, 2 + are_numbers)):
        return None
    if all(map(_KEYWORD.fullmatch, keywords)):
        return len(rows) * math.log2(len(keywords))
    first_numbers = set(map(str, range(len(keywords) + 1)))
    if not keywords <= first_numbers:
        return None
    bits = costs.numbers([row.tokens[0] for row in rows])
    are_edges = all(set(row.tokens[:2]) <= first_numbers for row in rows)
    return bits if are_edges else bits + costs.query_types(len(keywords), len(rows))


FORMS = (_array, _scalars, _alternatives)
