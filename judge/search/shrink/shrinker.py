"""Makes a failing input as small as it will go. Only valid inputs are ever tried."""

import contextlib
import functools
import time
from collections.abc import Callable, Iterator

from judge.inputs import shapes
from judge.inputs.cells import Cell, Parts, Series, rank
from judge.inputs.description import Description, DescriptionError, Invalid
from judge.inputs.roles import Roles
from judge.inputs.validate import validate
from judge.search.shrink import structure_cuts as cuts

_SMALL = 16  # up to this length, a stretch is tried at every offset
_AFRESH = 300  # new inputs that are made
_AFRESH_TRIED, _AFRESH_ALIKE = 60, 25  # and that are run: in all, and of one size


class _OutOfTime(Exception):
    pass


def shrink(
    description: Description,
    data: bytes,
    still_fails: Callable[[bytes], bool],
    deadline: float,
    afresh: bool = True,
    wide: bool = True,
) -> tuple[bytes, bool]:
    """The smallest input found, and whether the search ended before the monotonic `deadline`.

    With `afresh`, new inputs of smaller sizes are tried too; `wide` is as in `shapes.sample`.
    """
    search = _Search(description, data, still_fails, deadline)
    try:
        search.run(afresh, wide)
    except _OutOfTime:
        return search.data, False
    return search.data, True


def _weight(data: bytes) -> tuple[int, int, bytes]:
    return len(data.split()), len(data), data


class _Search:
    def __init__(
        self,
        description: Description,
        data: bytes,
        still_fails: Callable[[bytes], bool],
        deadline: float,
    ) -> None:
        self._description, self._still_fails, self._deadline = description, still_fails, deadline
        self._sizes = Roles(description).sizes
        self._tried: set[int] = set()
        self.data, self._reading = data, validate(description, data)
        self._cells = self._parts().cells  # of `data`; only to be looked at

    def run(self, afresh: bool, wide: bool) -> None:
        self._until_still(self._cut_sizes, self._cut_words)
        until = (2 * time.monotonic() + self._deadline) / 3  # the values need their time too
        while afresh and self._try_afresh(wide, until):
            self._until_still(self._cut_sizes, self._cut_words)
        self._until_still(self._lower_together, self._lower_each, self._cut_sizes, self._cut_words)

    def _until_still(self, *steps: Callable[[], None]) -> None:
        before = None
        while before != self.data:
            before = self.data
            for step in steps:
                step()

    def _parts(self) -> Parts:
        return Parts(self._description, self.data, self._reading)

    def _try(self, data: bytes) -> bool:
        if time.monotonic() > self._deadline:
            raise _OutOfTime
        if hash(data) in self._tried or _weight(data) >= _weight(self.data):
            return False
        self._tried.add(hash(data))
        try:
            reading = validate(self._description, data)
        except Invalid:
            return False
        if failed := self._still_fails(data):
            self.data, self._reading = data, reading
            self._cells = self._parts().cells
        return failed

    def _edit(self, change: Callable[[list[Cell]], object]) -> bool:
        change((parts := self._parts()).cells)
        try:
            return self._try(parts.text())
        except ArithmeticError:
            return False

    def _set(self, places: list[int], value: int | str) -> bool:
        def change(cells: list[Cell]) -> None:
            for place in places:
                cells[place].value = value

        return max(places) < len(self._cells) and self._edit(change)

    def _places(self) -> Iterator[int]:
        """Of the cells, which may get fewer meanwhile."""
        place = 0
        while place < len(self._cells):
            yield place
            place += 1

    def _stretches(self, length: Callable[[], int], without: Callable[[int, int], bool]) -> None:
        """Take out stretches, the long ones first."""
        size = length()
        while size:
            start = 0
            while start + size <= length():
                if not without(start, start + size):
                    start += 1 if length() <= _SMALL and size <= 3 else size
            size = size // 2 if size > 4 else size - 1

    def _cut_sizes(self) -> None:
        for place in self._places():
            cell = self._cells[place]
            if cell.name in self._sizes and isinstance(cell.value, int):
                self._stretches(
                    functools.partial(self._count, place), functools.partial(self._cut, place)
                )

    def _count(self, place: int) -> int:
        """A size that counts far more than is there, as a sparse graph's n, is only lowered."""
        size = self._cells[place]
        lengths = (len(one.members) for one in size.followers if isinstance(one, Series))
        return min(int(size.value), max(2 * sum(lengths) + _SMALL, len(self.data)))

    def _cut(self, place: int, start: int, end: int) -> bool:
        size = self._cells[place]
        return int(size.value) - (end - start) >= size.ends[0] and any(
            self._edit(lambda cells, how=how: cuts.cut(cells[place], start, end, how))  # type: ignore[misc]
            for how in cuts.ways(size)
        )

    def _cut_words(self) -> None:
        for place in self._places():
            if (cell := self._cells[place]).domain.letters and len(str(cell.value)) > cell.ends[0]:
                self._stretches(
                    lambda place=place: len(str(self._cells[place].value)),  # type: ignore[misc]
                    functools.partial(self._cut_word, place),
                )

    def _cut_word(self, place: int, start: int, end: int) -> bool:
        word = str(self._cells[place].value)
        return self._set([place], word[:start] + word[end:])

    def _try_afresh(self, wide: bool, until: float) -> bool:
        """Cuts find the least within this input. A smaller one may be nothing like it."""
        count = len(self.data.split())
        fresh: dict[int, dict[bytes, None]] = {}  # by their count of values
        with contextlib.suppress(DescriptionError):
            for seed in range(_AFRESH):
                if time.monotonic() > until or (seed > 20 and not fresh):
                    break
                size = 1 + seed % max(1, min(count, 30))
                data = shapes.sample(self._description, seed, size, wide)
                if len(data.split()) < count:
                    fresh.setdefault(len(data.split()), {})[data] = None
        # Those just below this one in size are the likeliest to fail, and can be cut in turn.
        alike = (list(fresh[size])[:_AFRESH_ALIKE] for size in sorted(fresh, reverse=True))
        likeliest = [data for some in alike for data in some][:_AFRESH_TRIED]
        return any(self._try(data) for data in likeliest if time.monotonic() < until)

    def _lower_together(self) -> None:
        """A name's values all at once, and then equal values: alone, none may be able to move."""
        for name in dict.fromkeys(
            cell.name for cell in self._cells if cell.name not in self._sizes
        ):
            own = [place for place, cell in enumerate(self._cells) if cell.name == name]
            if len(own) > 1 and isinstance(self._cells[own[0]].value, int):
                least = _least(self._cells[own[0]])
                if not self._set(own, least):
                    self._edit(functools.partial(_rank, own, least))
        equal: dict[int, list[int]] = {}
        for place, cell in enumerate(self._cells):
            if isinstance(cell.value, int) and cell.name not in self._sizes:
                equal.setdefault(cell.value, []).append(place)
        for places in equal.values():
            if len(places) > 1 and places[-1] < len(self._cells):
                self._lower(places)

    def _lower_each(self) -> None:
        for place in self._places():
            cell = self._cells[place]
            if isinstance(cell.value, int):
                self._lower([place])
            elif cell.domain.letters:
                self._lower_letters(place, min(cell.domain.letters.middle))
            else:
                any(self._set([place], word) for word in cell.domain.choices)

    def _lower_letters(self, place: int, letter: str) -> None:
        length = size = len(str(self._cells[place].value))
        while size:
            for start in range(0, length, size):
                word = str(self._cells[place].value)
                self._set([place], (word[:start] + letter * size + word[start + size :])[:length])
            size //= 2

    def _lower(self, places: list[int]) -> None:
        """Bisect towards the value that is nearest to zero."""
        if not isinstance(value := self._cells[places[0]].value, int):
            return
        least = _least(self._cells[places[0]])
        if value < 0 and self._set(places, -value):
            value = -value
        sign = 1 if value > least else -1

        def fails_at(distance: int) -> bool:
            return self._set(places, least + sign * distance)

        low, high = 2, abs(value - least)
        if any(map(fails_at, range(min(high, 3)))) or high <= 3:
            return
        # Where neither one less nor half will do, little else will.
        if not (fails_at(high // 2) or fails_at(high - 1) or fails_at(high - 2)):
            return
        high = abs(int(self._cells[places[0]].value) - least)
        while high - low > 1:
            middle = (
                (low + high) // 2 if high < 16 * low else low << (high // low).bit_length() // 2
            )
            low, high = (low, middle) if fails_at(middle) else (middle, high)


def _least(cell: Cell) -> int:
    low, high = cell.ends
    return max(low, min(high, 0))


def _rank(places: list[int], first: int, cells: list[Cell]) -> None:
    rank([cells[place] for place in places], first)
