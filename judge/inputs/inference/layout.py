"""A layout says how the lines of an input repeat, apart from what each line holds.

The lines of a format are numbered from 0, and a layout is a sequence of those numbers and of
repeats. For `n m` and `m: u v`, it is line 0 and then a repeat of line 1, whose count is the second
token of line 0. `follow` reads an input along a layout, and so finds the format line of each row.
"""

from __future__ import annotations

import re
from typing import NamedTuple

Input = list[list[str]]  # The tokens of each line.
Scope = dict[int, list[str]]  # For each format line, the tokens of its latest row.

INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")


class Mismatch(Exception):
    """The inputs do not have the layout that was tried."""


class Variable(NamedTuple):
    """A variable of the format. It has no name yet, so it is known by where it stands."""

    line: int
    column: int
    keyword: str = ""  # The first token of its alternative, if the line has several.
    is_word: bool = False  # In a `Term`, a word stands for its length.


class Row(NamedTuple):
    """One line of an input, with the earlier lines that a count or a bound may refer to."""

    line: int  # The format line that it matches.
    tokens: list[str]
    scope: Scope
    position: int = 1  # Its place in the innermost repeat, from 1.


class Term(NamedTuple):
    """A count or a bound: `times * variable + plus`. With no variable, it is just `plus`."""

    variable: Variable | None
    plus: int = 0
    times: int = 1

    def at(self, row: Row) -> int:
        """Evaluates the term for a row. Raises Mismatch if it needs an integer and finds none."""
        if not (variable := self.variable):
            return self.plus
        tokens = row.tokens if variable.line == row.line else row.scope[variable.line]
        token = tokens[variable.column] if variable.column < len(tokens) else ""
        if not (variable.is_word or INTEGER.fullmatch(token)):
            raise Mismatch
        return self.times * (len(token) if variable.is_word else int(token)) + self.plus


class Repeat(NamedTuple):
    """Lines that repeat. With no count, they run up to the `trailing` last lines of the input."""

    times: Term | None
    body: Layout
    trailing: int = 0

    @property
    def only_line(self) -> int | None:
        """The format line that it repeats, if it repeats just one. It is then called a table."""
        first, *others = self.body
        return first if isinstance(first, int) and not others else None


Layout = tuple["int | Repeat", ...]
Rows = dict[int, list[Row]]  # By format line.


class Cursor(NamedTuple):
    """How far one input has been read."""

    lines: Input
    at: int
    scope: Scope

    @property
    def left(self) -> int:
        return len(self.lines) - self.at


def follow(layout: Layout, cursor: Cursor, rows: Rows, position: int = 1) -> Cursor:
    """Reads on from the cursor, and adds each line to `rows`. Raises Mismatch.

    It may read one empty line past the end, since an input may end with an empty array.
    """
    for item in layout:
        if isinstance(item, Repeat):
            cursor = _follow_repeat(item, cursor, rows)
            continue
        lines, at, scope = cursor
        if cursor.left < 0:
            raise Mismatch
        tokens = lines[at] if cursor.left else []
        rows.setdefault(item, []).append(Row(item, tokens, scope, position))
        cursor = Cursor(lines, at + 1, {**scope, item: tokens})
    return cursor


def _follow_repeat(repeat: Repeat, cursor: Cursor, rows: Rows) -> Cursor:
    lines, at, scope = cursor
    count = repeat.times.at(Row(-1, [], scope)) if repeat.times else cursor.left - repeat.trailing
    if not 0 <= count <= max(cursor.left, 0):
        raise Mismatch
    if (line := repeat.only_line) is not None:  # A table is common, and is read in one step.
        table = enumerate(lines[at : at + count], 1)
        rows.setdefault(line, []).extend(Row(line, tokens, scope, i) for i, tokens in table)
        return Cursor(lines, at + count, scope)
    for position in range(1, count + 1):
        if not repeat.times and len(lines) - at <= repeat.trailing:
            break
        at = follow(repeat.body, Cursor(lines, at, scope), rows, position).at
    return Cursor(lines, at, scope)


def line_count(layout: Layout) -> int:
    """Counts the format lines of a layout. That is also the number of the next line to add."""
    return sum(line_count(item.body) if isinstance(item, Repeat) else 1 for item in layout)


def repeats(layout: Layout) -> list[Repeat]:
    """Lists the repeats at any depth."""
    own = [item for item in layout if isinstance(item, Repeat)]
    return [found for repeat in own for found in (repeat, *repeats(repeat.body))]
