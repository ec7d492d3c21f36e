"""The passes for an input whose structure is not known. They see lines, tokens and letters."""

import functools
from collections.abc import Iterable

from judge.search.shrink import text_cuts
from judge.search.shrink.moves import SHORT_LIST, cut_stretches, lower_number
from judge.search.shrink.rows import Rows, Site, integer, parse, unparse, width, with_numbers
from judge.search.shrink.state import ShrinkState

_LOWEST_LABELS = 4


class TextPasses:
    """Each public method is a pass. While they run, nothing else may change the best input."""

    def __init__(self, state: ShrinkState) -> None:
        self._state, self._rows = state, parse(state.best)

    def cut_lines(self) -> None:
        """Takes out lines, and lowers whichever number above them counts them."""

        def try_without(start: int, end: int) -> bool:
            return self._try_each(text_cuts.without_rows(self._rows, start, end))

        cut_stretches(lambda: len(self._rows), try_without, header=1)

    def cut_tokens(self) -> None:
        """Takes tokens out of lines, as out of an array or the columns of a matrix."""
        self._cut_columns(letters=False)

    def cut_letters(self) -> None:
        """Takes letters out of the last token of lines, as out of a word or a grid."""
        self._cut_columns(letters=True)

    def lower_labels(self) -> None:
        """Replaces a number by a small one wherever it occurs, as a node's label must be."""
        labels = {n for row in self._rows[1:] for n in map(integer, row) if n is not None}
        for label in sorted(labels) if len(labels) <= SHORT_LIST else ():
            lower = range(1, min(label, _LOWEST_LABELS + 1))
            self._try_each(text_cuts.renamed(self._rows, label, new) for new in lower)

    def lower_each_number(self) -> None:
        """Lowers one number at a time, from the last, since the first ones often bound the rest."""
        sites = [(r, c) for r, row in enumerate(self._rows) for c in range(len(row))]
        for r, c in reversed(sites):
            if number := integer(self._rows[r][c]):
                lower_number(number, 0, functools.partial(self._try_number, (r, c)))

    def _cut_columns(self, letters: bool) -> None:
        """Cuts the rows of one length together, and then each row alone.

        Rows of one length may be a grid or parallel arrays, which must stay equally long. The first
        of them may be a header that has that length by chance, so they are tried without it too.
        """
        by_length: dict[int, list[int]] = {}
        for index, row in enumerate(self._rows):
            if not letters or integer(row[-1]) is None or width(row) == 1:
                by_length.setdefault(text_cuts.length(row, letters), []).append(index)
        groups = [which for length, which in by_length.items() if length > 1]
        together = [part for which in groups for part in (which, which[1:]) if len(part) > 1]
        alone = [[index] for which in groups for index in which]
        for which in together + alone:
            cut_stretches(
                functools.partial(self._column_count, which, letters),
                functools.partial(self._try_without_columns, which, letters),
            )

    def _column_count(self, which: list[int], letters: bool) -> int:
        if which[-1] >= len(self._rows):  # An earlier cut took rows with it.
            return 0
        return min(text_cuts.length(self._rows[index], letters) for index in which)

    def _try_without_columns(self, which: list[int], letters: bool, start: int, end: int) -> bool:
        return self._try_each(text_cuts.without_columns(self._rows, which, letters, start, end))

    def _try_number(self, site: Site, number: int) -> bool:
        return self._try_each([with_numbers(self._rows, {site: number})])

    def _try_each(self, candidates: Iterable[Rows]) -> bool:
        """Stops at the first candidate that still fails. A blank input is never tried."""
        for rows in candidates:
            data = unparse(rows)
            if data.strip() and self._state.consider(data):
                self._rows = rows
                return True
        return False
