"""Delta debugging over lines, tokens, letters and numbers, for inputs that a validator checks."""

import functools
import time
from collections.abc import Callable, Iterable

from judge.search.shrink import cuts
from judge.search.shrink.rows import Rows, changed, integer, parse, unparse, width

_SMALL = 24  # up to this length, short stretches are tried at every offset


class _OutOfTime(Exception):
    pass


def shrink(
    data: bytes, still_fails: Callable[[bytes], bool], deadline: float
) -> tuple[bytes, bool]:
    """The smallest input found that `still_fails`, and whether the search came to its end."""
    search = _Search(
        data.decode("latin-1"), lambda text: still_fails(text.encode("latin-1")), deadline
    )
    try:
        search.run()
    except _OutOfTime:
        return search.text.encode("latin-1"), False
    return search.text.encode("latin-1"), True


def _weight(text: str) -> tuple[int, int, str]:
    return len(text.split()), len(text), text


class _Search:
    def __init__(self, text: str, still_fails: Callable[[str], bool], deadline: float) -> None:
        self.text, self._rows = text, parse(text)
        self._still_fails, self._deadline = still_fails, deadline
        self._fallen: set[int] = set()

    def run(self) -> None:
        while True:
            before = self.text
            self._cut(lambda: len(self._rows), lambda a, b: cuts.without_rows(self._rows, a, b), 1)
            self._cut_columns(letters=False)
            self._cut_columns(letters=True)
            if self.text == before:
                self._lower_numbers()
            if self.text == before:
                return

    def _try(self, candidates: Iterable[Rows]) -> bool:
        for rows in candidates:
            if time.monotonic() > self._deadline:
                raise _OutOfTime
            text = unparse(rows)
            if (
                not text.strip()
                or hash(text) in self._fallen
                or _weight(text) >= _weight(self.text)
            ):
                continue
            if self._still_fails(text):
                self.text, self._rows = text, rows
                return True
            self._fallen.add(hash(text))
        return False

    def _cut(
        self,
        length: Callable[[], int],
        without: Callable[[int, int], Iterable[Rows]],
        skip: int = 0,
    ) -> None:
        """Take out stretches, long ones first. Long ones leave the first `skip` alone."""
        size = 1 << max(length() - 1, 1).bit_length() - 1
        while size:
            everywhere = size <= 4 and length() <= _SMALL
            start = 0 if everywhere else skip
            while start + size <= length():
                if not self._try(without(start, start + size)):
                    start += 1 if everywhere else size
            size = size // 2 if size > 4 else size - 1

    def _cut_columns(self, letters: bool) -> None:
        """Rows of one length together, as in a grid or in parallel lists; then each alone."""
        alike: dict[int, list[int]] = {}
        for index, row in enumerate(self._rows):
            if not letters or integer(row[-1]) is None or width(row) == 1:
                alike.setdefault(cuts.length(row, letters), []).append(index)
        groups = [which for size, which in alike.items() if size > 1]
        together = [part for which in groups for part in (which, which[1:]) if len(part) > 1]
        alone = [[index] for which in groups for index in which]
        for which in together + alone:
            self._cut(
                functools.partial(self._length, which, letters),
                functools.partial(self._without_columns, which, letters),
            )

    def _length(self, which: list[int], letters: bool) -> int:
        if which[-1] >= len(self._rows):  # an earlier cut took rows with it
            return 0
        return min(cuts.length(self._rows[index], letters) for index in which)

    def _without_columns(self, which: list[int], letters: bool, a: int, b: int) -> Iterable[Rows]:
        return cuts.without_columns(self._rows, which, letters, a, b)

    def _lower_numbers(self) -> None:
        labels = {n for row in self._rows[1:] for n in map(integer, row) if n is not None}
        for label in sorted(labels) if len(labels) <= _SMALL else ():
            self._try(cuts.renamed(self._rows, label, new) for new in range(1, min(label, 5)))
        sites = [(r, c) for r, row in enumerate(self._rows) for c in range(len(row))]
        for r, c in reversed(sites):  # a header last: it often bounds the rest
            if number := integer(self._rows[r][c]):
                self._lower(r, c, number)

    def _lower(self, r: int, c: int, number: int) -> None:
        def still_fails(size: int) -> bool:
            return self._try([changed(self._rows, {(r, c): str(size if number > 0 else -size)})])

        low, high = 2, abs(number)
        if any(map(still_fails, range(min(high, 3)))) or not still_fails(high - 1):
            return
        high -= 1
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if still_fails(middle) else (middle, high)
