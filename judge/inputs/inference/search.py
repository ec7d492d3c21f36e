"""Finds the layouts that some inputs may have.

Every layout is the layout of one test inside a frame, which says how often the test comes. A beam
search proposes the layout of a test. It starts with nothing, and at each step appends a line, or a
repeat that an earlier value counts. It reads only as far into each input as the proposal goes, and
keeps the proposals that cost least for each line read. Each recogniser in `FRAMES` wraps those
proposals in its frame, and each result is then priced on the whole of every input.

Each frame has a fixed budget of work, which is counted in tokens and not in seconds. So the search
takes bounded time, and the same inputs always give the same guess.
"""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from judge.inputs.inference import costs, line_forms
from judge.inputs.inference.columns import Earlier
from judge.inputs.inference.layout import (
    Cursor,
    Input,
    Layout,
    Mismatch,
    Repeat,
    Rows,
    Term,
    Variable,
    follow,
    line_count,
    repeats,
)

SENTINELS = {"0", "-1", "END", "#", "*"}  # The tokens that often mark the end of an input.

_BEAM_WIDTH = 24  # Proposals that are kept at each step.
_MOST_ALIKE = 3  # Of those, how many may end at the same lines of the inputs.
_MOST_ITEMS, _MOST_REPEATS = 8, 3  # In the layout of one test.
_WORK = 120_000  # Tokens and lines to look at, for each frame.


def likely_layouts(inputs: list[Input]) -> list[Layout]:
    """Returns the layouts that were found to fit every input, the cheapest first."""
    prices: dict[Layout, float] = {}
    for recognise in FRAMES:
        search = _LayoutSearch(inputs)
        for layout in recognise(search):
            if layout not in prices:
                with contextlib.suppress(Mismatch):
                    prices[layout] = search.price(layout)
    return sorted(prices, key=prices.__getitem__)


class _Proposal(NamedTuple):
    """A layout for the first lines of each input."""

    layout: Layout
    cursors: list[Cursor]
    earlier: Earlier = ()
    bits: float = 0

    @property
    def reaches_the_end(self) -> bool:
        return all(cursor.left <= 0 for cursor in self.cursors)

    @property
    def bits_per_line(self) -> float:
        return self.bits / (1 + sum(cursor.at for cursor in self.cursors))


class _LayoutSearch:
    """The beam search for one frame, with its budget."""

    def __init__(self, inputs: list[Input]) -> None:
        self._inputs = inputs
        self._size = sum(len(line) + 1 for lines in inputs for line in lines)
        self._work_left = max(_WORK, 5 * self._size)
        self.empty = _Proposal((), [Cursor(lines, 0, {}) for lines in inputs])

    def price(self, layout: Layout) -> float:
        """Prices a whole layout. Raises Mismatch if it does not fit, or the budget is long spent.

        Pricing may overdraw the budget a little, so that the last proposals are not wasted.
        """
        if self._work_left < -2 * self._size:
            raise Mismatch
        self._work_left -= self._size // 8
        format = line_forms.read(layout, self._inputs)
        self._work_left -= self._size // 2
        counters = format.counters()
        bits = format.bits
        if len(layout) > 1 and not any(variable.line == 0 for variable in counters):
            bits += costs.UNUSED_HEADER
        bits += len(counters) * costs.USED_COUNT
        has_last_line = any(repeat.trailing for repeat in repeats(layout))
        if has_last_line and all(set(lines[-1]) <= SENTINELS for lines in self._inputs):
            bits += costs.SENTINEL
        return bits

    def proposals(self, start: _Proposal) -> Iterator[_Proposal]:
        """Yields `start` and the proposals that begin with it, the shortest first."""
        beam = [start]
        while beam:
            by_end: dict[tuple[int, ...], list[_Proposal]] = {}
            for proposal in beam:
                yield proposal
                for longer in self._one_item_longer(proposal):
                    by_end.setdefault(tuple(c.at for c in longer.cursors), []).append(longer)
            beam = []
            for alike in by_end.values():
                beam += sorted(alike, key=lambda one: one.bits)[:_MOST_ALIKE]
            beam = sorted(beam, key=lambda one: one.bits_per_line)[:_BEAM_WIDTH]

    def _one_item_longer(self, proposal: _Proposal) -> Iterator[_Proposal]:
        """Appends a line, or a repeat. A plain count may repeat a block of up to three lines."""
        if len(proposal.layout) == _MOST_ITEMS or proposal.reaches_the_end:
            return
        line = line_count(proposal.layout)
        items: list[int | Repeat] = [line]
        if len(repeats(proposal.layout)) < _MOST_REPEATS:
            for term in line_forms.possible_counts(proposal.earlier):
                heights = (1, 2, 3) if term == Term(term.variable) else (1,)
                items += [Repeat(term, tuple(range(line, line + height))) for height in heights]
        for item in items:
            if self._work_left > 0:
                with contextlib.suppress(Mismatch):
                    yield self.appended(proposal, item)

    def appended(self, proposal: _Proposal, item: int | Repeat) -> _Proposal:
        """Reads one more item from each input. Raises Mismatch."""
        rows: Rows = {}
        try:
            cursors = [follow((item,), cursor, rows) for cursor in proposal.cursors]
        finally:
            tokens = sum(len(row.tokens) + 1 for own in rows.values() for row in own)
            self._work_left -= 10 + 20 * len(rows) + tokens
        added = line_forms.fit((item,), rows, proposal.earlier)
        layout = (*proposal.layout, item)
        return _Proposal(layout, cursors, added.earlier, proposal.bits + added.bits)


def _one_test(search: _LayoutSearch) -> Iterator[Layout]:
    """The input is one test. After a short header, one kind of line may run to its end."""
    for test in search.proposals(search.empty):
        if test.reaches_the_end:
            yield test.layout
        elif len(test.layout) <= 2:
            yield from _to_the_end(test.layout, (line_count(test.layout),))


def _counted_tests(search: _LayoutSearch) -> Iterator[Layout]:
    """The first value of the input counts its tests, and each test has several lines."""
    try:
        header = search.appended(search.empty, 0)
    except Mismatch:
        return
    if (count := Variable(line=0, column=0)) in header.earlier:
        for test in search.proposals(header._replace(earlier=header.earlier[1:])):
            if len(body := test.layout[1:]) > 1:
                yield (0, Repeat(Term(count), body))


def _uncounted_tests(search: _LayoutSearch) -> Iterator[Layout]:
    """Tests of several lines follow each other up to the end of the input."""
    for test in search.proposals(search.empty):
        if len(test.layout) > 1 and not test.reaches_the_end:
            yield from _to_the_end((), test.layout)


def _to_the_end(header: Layout, body: Layout) -> Iterator[Layout]:
    """Repeats a body up to the end of the input, or up to one last line such as `0 0`."""
    yield (*header, Repeat(None, body))
    yield (*header, Repeat(None, body, trailing=1), line_count((*header, *body)))


FRAMES = (_one_test, _counted_tests, _uncounted_tests)
