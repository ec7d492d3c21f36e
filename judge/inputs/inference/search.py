"""Finds the layouts that some inputs may have, by a beam search over their first tests."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from judge.inputs.inference import forms
from judge.inputs.inference.forms import Fit, Known
from judge.inputs.inference.layout import (
    Block,
    Cursor,
    Layout,
    Lines,
    Misfit,
    Place,
    Rows,
    Term,
    blocks,
    follow,
    kinds,
)

_BEAM = 3  # layouts kept of those that end at the same lines
_WIDTH = 24  # and of all those with as many items
_MOST_ITEMS, _MOST_BLOCKS = 8, 3
_WORK = 120_000  # tokens and lines to look at, for each way to start
_IDLE_HEADER = 7  # bits, for a first line that counts nothing
_EXPLAINED = 1  # bits off, for each value that counts something
_SENTINEL = 20  # and for a last line that only marks the end
SENTINELS = {"0", "-1", "END", "#", "*"}


class _State(NamedTuple):
    bits: float
    layout: Layout
    cursors: list[Cursor]
    known: Known


def layouts(inputs: list[Lines]) -> list[Layout]:
    """The likeliest first."""
    found: dict[Layout, float] = {}
    start = _State(0, (), [Cursor(lines, 0, {}) for lines in inputs], ())
    whole = _Search(inputs, found)
    for state in whole.grow(start):
        if all(cursor.left <= 0 for cursor in state.cursors):
            whole.weigh(state.layout)
        elif len(state.layout) <= 2:
            kind = kinds(state.layout)
            whole.weigh((*state.layout, Block(None, (kind,))))
            whole.weigh((*state.layout, Block(None, (kind,), keep=1), kind + 1))
    counted = _Search(inputs, found)
    with contextlib.suppress(Misfit):
        header, count = counted.extended(start, 0), Term(Place(0, 0))
        if count.place in header.known:
            for state in counted.grow(header._replace(known=header.known[1:])):
                if len(state.layout) > 2:
                    counted.weigh((0, Block(count, state.layout[1:])))
    uncounted = _Search(inputs, found)
    for state in uncounted.grow(start):
        if len(state.layout) > 1 and any(cursor.left > 0 for cursor in state.cursors):
            uncounted.weigh((Block(None, state.layout),))
            uncounted.weigh((Block(None, state.layout, keep=1), kinds(state.layout)))
    return sorted(found, key=found.__getitem__)


def read(layout: Layout, inputs: list[Lines]) -> Fit:
    """Raises Misfit."""
    rows: Rows = {}
    if any(follow(layout, Cursor(lines, 0, {}), rows).left > 0 for lines in inputs):
        raise Misfit
    return forms.fit(layout, rows)


def counts(layout: Layout, fit: Fit) -> set[Place]:
    """The values that count lines, an array or letters."""
    terms = [block.times for block in blocks(layout)]
    terms += [term for column in fit.columns for term in (column.length, column.letters)]
    return {term.place for term in terms if term and term.place}


class _Search:
    def __init__(self, inputs: list[Lines], found: dict[Layout, float]) -> None:
        self._inputs, self._found = inputs, found
        self._size = sum(len(line) + 1 for lines in inputs for line in lines)
        self._work = max(_WORK, 5 * self._size)

    def weigh(self, layout: Layout) -> None:
        """Notes it, if all the inputs have it."""
        if layout in self._found or self._work < -2 * self._size:
            return
        self._work -= self._size // 8
        with contextlib.suppress(Misfit):
            fit = read(layout, self._inputs)
            self._work -= self._size // 2
            used = counts(layout, fit)
            is_idle = len(layout) > 1 and not any(place.kind == 0 for place in used)
            bits = fit.bits + is_idle * _IDLE_HEADER - len(used) * _EXPLAINED
            if any(block.keep for block in blocks(layout)):
                bits -= _SENTINEL * all(set(lines[-1]) <= SENTINELS for lines in self._inputs)
            self._found[layout] = bits

    def grow(self, start: _State) -> Iterator[_State]:
        """It and the layouts that begin with it, those of the fewest items first."""
        level = [start]
        while level:
            by_end: dict[tuple[int, ...], list[_State]] = {}
            for state in level:
                yield state
                for longer in self._longer(state):
                    by_end.setdefault(tuple(c.at for c in longer.cursors), []).append(longer)
            kept = (sorted(states, key=_bits)[:_BEAM] for states in by_end.values())
            level = sorted((state for states in kept for state in states), key=_bits_a_line)
            del level[_WIDTH:]

    def _longer(self, state: _State) -> Iterator[_State]:
        if len(state.layout) == _MOST_ITEMS or all(c.left <= 0 for c in state.cursors):
            return
        kind = kinds(state.layout)
        items: list[int | Block] = [kind]
        if len(blocks(state.layout)) < _MOST_BLOCKS:
            for term in forms.terms(state.known):
                periods = (1, 2, 3) if term == Term(term.place) else (1,)
                items += [Block(term, tuple(range(kind, kind + period))) for period in periods]
        for item in items:
            if self._work > 0:
                with contextlib.suppress(Misfit):
                    yield self.extended(state, item)

    def extended(self, state: _State, item: int | Block) -> _State:
        rows: Rows = {}
        self._work -= 10
        try:
            cursors = [follow((item,), cursor, rows) for cursor in state.cursors]
        finally:
            self._work -= sum(20 + sum(len(r.tokens) + 1 for r in own) for own in rows.values())
        fit = forms.fit((item,), rows, state.known)
        return _State(state.bits + fit.bits, (*state.layout, item), cursors, fit.known)


def _bits(state: _State) -> float:
    return state.bits


def _bits_a_line(state: _State) -> float:
    return state.bits / (1 + sum(cursor.at for cursor in state.cursors))
