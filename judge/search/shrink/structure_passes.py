"""The passes for an input that has a description.

The input is taken apart into cells, one for each value, which know their variable and their range.
A pass changes some cells. When the input is written out again, every other value is brought
within its new range, and every array is cut to its new length. That repairs most of what a change
breaks, and validation discards the candidates that it does not repair.

A *place* is the index of a cell in the order of the input.
"""

import contextlib
import functools
import time
from collections.abc import Callable, Iterator

from judge.inputs import shapes
from judge.inputs.cells import Cell, Parts, Series, rank
from judge.inputs.description import Description, DescriptionError, Invalid
from judge.inputs.joined import Joined
from judge.inputs.roles import Roles
from judge.inputs.validate import validate
from judge.search.shrink import structure_cuts
from judge.search.shrink.moves import cut_stretches, lower_number
from judge.search.shrink.state import ShrinkState

_FRESH_MADE = 300  # how many fresh inputs are generated
_FRESH_RUN = 60  # how many of those are run
_FRESH_RUN_OF_ONE_SIZE = 25
_FRESH_MAX_SIZE = 30
_FRESH_PATIENCE = 20  # if this many seeds give no smaller input, there is probably none
_SPARE_ITEMS = 16


class StructurePasses:
    """Each public method is a pass. While they run, nothing else may change the best input."""

    def __init__(self, state: ShrinkState, description: Description) -> None:
        self._state, self._description = state, description
        self._sizes = Roles(description).sizes  # the variables that count something
        self._invalid: set[int] = set()  # the hashes of candidates that broke a rule
        self._reading = validate(description, state.best)
        self._cells = self._take_apart().cells  # only to be read: `_try_edit` changes a copy

    def cut_counted_items(self) -> None:
        """Lowers each size, and takes the same items out of everything that it counts."""
        for place in self._places():
            cell = self._cells[place]
            if cell.name in self._sizes and isinstance(cell.value, int):
                cut_stretches(
                    functools.partial(self._item_count, place),
                    functools.partial(self._try_without_items, place),
                )

    def cut_letters(self) -> None:
        """Takes letters out of each word that is allowed to be shorter."""
        for place in self._places():
            cell = self._cells[place]
            if cell.domain.letters and self._word_length(place) > cell.ends[0]:
                cut_stretches(
                    functools.partial(self._word_length, place),
                    functools.partial(self._try_without_letters, place),
                )

    def try_fresh_inputs(self, wide: bool, until: float) -> bool:
        """Tries random inputs with fewer values, and returns whether one of them failed.

        Cuts only find what lies within the input. Eight small numbers whose sum overflows cannot
        lose one, although three large numbers would fail too. The inputs that are only a little
        smaller go first: they are the likeliest to fail, and can then be cut in their turn.
        """
        count = len(self._state.best.split())
        by_count: dict[int, dict[bytes, None]] = {}
        with contextlib.suppress(DescriptionError):
            for seed in range(_FRESH_MADE):
                if time.monotonic() > until or (seed > _FRESH_PATIENCE and not by_count):
                    break
                size = 1 + seed % max(1, min(count, _FRESH_MAX_SIZE))
                data = shapes.sample(self._description, seed, size, wide)
                if len(data.split()) < count:
                    by_count.setdefault(len(data.split()), {})[data] = None
        likeliest = [
            data
            for values in sorted(by_count, reverse=True)
            for data in list(by_count[values])[:_FRESH_RUN_OF_ONE_SIZE]
        ]
        return any(self._try(data) for data in likeliest[:_FRESH_RUN] if time.monotonic() < until)

    def lower_whole_variables(self) -> None:
        """Sets all of a variable's numbers to the simplest, or else replaces them by their ranks.

        This settles in one run an array whose values do not matter, or matter only by their order.
        """
        names = dict.fromkeys(cell.name for cell in self._cells if cell.name not in self._sizes)
        for name in names:
            places = [place for place, cell in enumerate(self._cells) if cell.name == name]
            if len(places) > 1 and isinstance(self._cells[places[0]].value, int):
                simplest = _nearest_to_zero(self._cells[places[0]])
                if not self._try_value(places, simplest):
                    self._try_edit(functools.partial(_replace_by_ranks, places, simplest))

    def lower_equal_values(self) -> None:
        """Lowers equal numbers together. If the fault needs a duplicate, neither can move alone."""
        places_of: dict[int, list[int]] = {}
        for place, cell in enumerate(self._cells):
            if isinstance(cell.value, int) and cell.name not in self._sizes:
                places_of.setdefault(cell.value, []).append(place)
        for places in places_of.values():
            if len(places) > 1 and places[-1] < len(self._cells):
                self._lower_numbers(places)

    def lower_each_value(self) -> None:
        """Simplifies one value at a time, be it a number, a word or one of a few choices."""
        for place in self._places():
            cell = self._cells[place]
            if isinstance(cell.value, int):
                self._lower_numbers([place])
            elif cell.domain.letters:
                self._fill_word(place, min(cell.domain.letters.middle))
            elif isinstance(cell.domain.choices, Joined):
                self._lower_parts(place, cell.domain.choices)
            else:
                any(self._try_value([place], choice) for choice in cell.domain.choices)

    def _places(self) -> Iterator[int]:
        """Yields every place, although the input may lose cells meanwhile."""
        place = 0
        while place < len(self._cells):
            yield place
            place += 1

    def _item_count(self, place: int) -> int:
        """Returns how many of the items that a size counts are worth cutting one by one.

        A size may count far more than the input holds, as when a graph has a billion nodes and
        three edges. Such a size comes down by being lowered, as any other number does.
        """
        size = self._cells[place]
        written = sum(len(one.members) for one in size.followers if isinstance(one, Series))
        return min(int(size.value), max(2 * written + _SPARE_ITEMS, len(self._state.best)))

    def _try_without_items(self, place: int, start: int, end: int) -> bool:
        def cut(how: structure_cuts.Cut, cells: list[Cell]) -> None:
            structure_cuts.cut(cells[place], start, end, how)

        size = self._cells[place]
        if int(size.value) - (end - start) < size.ends[0]:
            return False
        return any(self._try_edit(functools.partial(cut, how)) for how in structure_cuts.ways(size))

    def _word_length(self, place: int) -> int:
        return len(str(self._cells[place].value))

    def _try_without_letters(self, place: int, start: int, end: int) -> bool:
        word = str(self._cells[place].value)
        return self._try_value([place], word[:start] + word[end:])

    def _fill_word(self, place: int, letter: str) -> None:
        """Overwrites a word with one letter: all of it, then each half, and so on."""
        length = size = self._word_length(place)
        while size:
            for start in range(0, length, size):
                word = str(self._cells[place].value)
                filled = word[:start] + letter * size + word[start + size :]
                self._try_value([place], filled[:length])
            size //= 2

    def _lower_parts(self, place: int, words: Joined) -> None:
        """Moves each part of a joined word towards its first option."""
        setting = words.setting(str(self._cells[place].value)) or []

        def try_option(part: int, option: int) -> bool:
            word = words.word([*setting[:part], option, *setting[part + 1 :]])
            if is_kept := self._try_value([place], word):
                setting[part] = option
            return is_kept

        for part, option in enumerate(list(setting)):
            lower_number(option, 0, functools.partial(try_option, part))

    def _lower_numbers(self, places: list[int]) -> None:
        first = self._cells[places[0]]
        if isinstance(first.value, int):
            try_value = functools.partial(self._try_value, places)
            lower_number(first.value, _nearest_to_zero(first), try_value)

    def _try_value(self, places: list[int], value: int | str) -> bool:
        def assign(cells: list[Cell]) -> None:
            for place in places:
                cells[place].value = value

        return max(places) < len(self._cells) and self._try_edit(assign)

    def _try_edit(self, edit: Callable[[list[Cell]], None]) -> bool:
        parts = self._take_apart()
        edit(parts.cells)
        try:
            return self._try(parts.text())
        except ArithmeticError:  # A rule may divide by a value that has just become zero.
            return False

    def _try(self, candidate: bytes) -> bool:
        """Every candidate of these passes comes through here, and only a valid one is run."""
        if not self._state.is_worth_running(candidate) or hash(candidate) in self._invalid:
            return False
        try:
            reading = validate(self._description, candidate)
        except Invalid:
            self._invalid.add(hash(candidate))
            return False
        if not self._state.consider(candidate):
            return False
        self._reading = reading
        self._cells = self._take_apart().cells
        return True

    def _take_apart(self) -> Parts:
        return Parts(self._description, self._state.best, self._reading)


def _nearest_to_zero(cell: Cell) -> int:
    low, high = cell.ends
    return max(low, min(high, 0))


def _replace_by_ranks(places: list[int], first: int, cells: list[Cell]) -> None:
    rank([cells[place] for place in places], first)
