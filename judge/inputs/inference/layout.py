"""How the lines of an input follow each other, apart from what they hold."""

from __future__ import annotations

import re
from typing import NamedTuple

Lines = list[list[str]]
Scope = dict[int, list[str]]  # the tokens of the latest line of each kind

INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")


class Misfit(Exception):
    """The inputs do not have the layout that was tried."""


class Place(NamedTuple):
    """Where a name of the format stands."""

    kind: int  # of line
    column: int
    key: str = ""  # the word that leads its alternative
    is_word: bool = False  # it then stands for its length


class Row(NamedTuple):
    """One line of an input, and what came before it."""

    kind: int
    tokens: list[str]
    scope: Scope
    position: int = 1  # in the innermost repeat


class Term(NamedTuple):
    """`times` the value at a place, `plus` a number. With no place, that number alone."""

    place: Place | None
    plus: int = 0
    times: int = 1

    def at(self, row: Row) -> int:
        if not (place := self.place):
            return self.plus
        tokens = row.tokens if place.kind == row.kind else row.scope[place.kind]
        token = tokens[place.column] if place.column < len(tokens) else ""
        if not (place.is_word or INTEGER.fullmatch(token)):
            raise Misfit
        return self.times * (len(token) if place.is_word else int(token)) + self.plus


class Block(NamedTuple):
    """A repeat. With no count, it runs up to the `keep` last lines of the input."""

    times: Term | None
    body: Layout
    keep: int = 0


Layout = tuple["int | Block", ...]  # a number is one line of that kind
Rows = dict[int, list[Row]]  # by kind


class Cursor(NamedTuple):
    lines: Lines
    at: int
    scope: Scope

    @property
    def left(self) -> int:
        return len(self.lines) - self.at


def follow(layout: Layout, cursor: Cursor, rows: Rows, position: int = 1) -> Cursor:
    """Reads on from the cursor, and adds the lines to `rows`. Raises Misfit."""
    for item in layout:
        if isinstance(item, Block):
            cursor = _repeat(item, cursor, rows)
            continue
        lines, at, scope = cursor
        if cursor.left < 0:  # one line past the end may be an empty array
            raise Misfit
        tokens = lines[at] if cursor.left else []
        rows.setdefault(item, []).append(Row(item, tokens, scope, position))
        cursor = Cursor(lines, at + 1, {**scope, item: tokens})
    return cursor


def _repeat(block: Block, cursor: Cursor, rows: Rows) -> Cursor:
    lines, at, scope = cursor
    count = block.times.at(Row(-1, [], scope)) if block.times else cursor.left - block.keep
    if not 0 <= count <= max(cursor.left, 0):
        raise Misfit
    if len(block.body) == 1 and isinstance(kind := block.body[0], int):
        table = enumerate(lines[at : at + count], 1)
        rows.setdefault(kind, []).extend(Row(kind, tokens, scope, i) for i, tokens in table)
        return Cursor(lines, at + count, scope)
    for position in range(1, count + 1):
        if not block.times and len(lines) - at <= block.keep:
            break
        at = follow(block.body, Cursor(lines, at, scope), rows, position).at
    return Cursor(lines, at, scope)


def kinds(layout: Layout) -> int:
    """How many kinds of line it has. They are numbered in order, from 0."""
    return sum(kinds(item.body) if isinstance(item, Block) else 1 for item in layout)


def blocks(layout: Layout) -> list[Block]:
    """At any depth."""
    own = [item for item in layout if isinstance(item, Block)]
    return [found for block in own for found in (block, *blocks(block.body))]
