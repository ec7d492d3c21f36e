"""Small changes to the tokens of an input, of kinds that chance seldom makes.

They know nothing of the input's format, so they serve a described input and a generator's alike.
Many results are therefore not valid, and `variations` keeps those that are.
"""

import re
from enum import Enum, auto
from random import Random

from judge.search.constants import Constants

_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,39}")
_SMALL = 100
Place = tuple[int, int]  # a token's line, and its position in that line


class Change(Enum):
    NUMBER = auto()  # a number from a source, or one near it
    WORD = auto()  # a word from a source
    PROGRESSION = auto()
    POWER = auto()
    NUDGE = auto()  # a value moves a little, or takes after others
    LETTER = auto()


class Tokens:
    """An input that is being changed. What is not changed keeps its bytes."""

    def __init__(self, data: bytes, constants: Constants, rng: Random, wide: bool) -> None:
        """Unless `wide`, no new number is much larger than those that the input has."""
        text = data.decode(errors="surrogateescape")
        self._lines = [line.split(" ") for line in text.split("\n")]
        self._rng, self._known_words = rng, constants.words
        tokens = {
            (row, column): token
            for row, line in enumerate(self._lines)
            for column, token in enumerate(line)
            if token
        }
        self._numbers = {at: int(one) for at, one in tokens.items() if _INTEGER.fullmatch(one)}
        # A token such as 1101 may be a word too.
        self._words = [at for at, one in tokens.items() if at not in self._numbers or len(one) > 3]
        self._has_letters = len(self._numbers) < len(tokens)
        self._most = 2**64 if wide else max([_SMALL, *map(abs, self._numbers.values())])
        self._known_numbers = [number for number in constants.numbers if 1 < number <= self._most]

    def data(self) -> bytes:
        return "\n".join(map(" ".join, self._lines)).encode(errors="surrogateescape")

    def change(self) -> Change | None:
        """Makes one change, of a kind that suits the input. Returns None if no kind does."""
        has_numbers, has_words = bool(self._numbers), bool(self._words)
        word_weight = 3 if self._has_letters else 0.3
        kinds = [  # each with its weight
            (Change.NUMBER, self._put_numbers, 4 * has_numbers * bool(self._known_numbers)),
            (Change.WORD, self._put_words, word_weight * has_words * bool(self._known_words)),
            (Change.PROGRESSION, self._put_progression, 4 * min(len(self._numbers) // 3, 2)),
            (Change.POWER, self._put_power, has_numbers and 0.5 + 4 / len(self._numbers)),
            (Change.NUDGE, self._nudge, 2 * has_numbers),
            (Change.LETTER, self._change_letter, word_weight * has_words / 2),
        ]
        if not any(weights := [weight for _, _, weight in kinds]):
            return None
        kind, make, _ = self._rng.choices(kinds, weights)[0]
        make()
        return kind

    def _put(self, place: Place, value: int | str) -> None:
        self._lines[place[0]][place[1]] = str(value)

    def _some_number(self) -> Place:
        """Picks a line first, so that a parameter is not lost among the values of an array."""
        row = self._rng.choice(sorted({row for row, _ in self._numbers}))
        return self._rng.choice([place for place in self._numbers if place[0] == row])

    def _near(self, number: int) -> int:
        return number + self._rng.choice((0, 0, 0, 1, -1))

    def _exact_constant(self) -> int:
        """Favours the small constants, which are likelier to be a step, a modulus or a count."""
        return min(self._rng.choices(self._known_numbers or (2,), k=2))

    def _constant(self) -> int:
        """Returns a number from the sources, a small multiple of it, or a neighbour of those."""
        rng = self._rng
        number = rng.choice(self._known_numbers or (2,)) * rng.choice((1, 1, 1, 1, 2, 3))
        return self._near(number) * (-1 if rng.random() < 0.1 else 1)

    def _put_numbers(self) -> None:
        """Changes one number, or several of a line, for a test such as `a == 17 and b == 42`."""
        rng, place = self._rng, self._some_number()
        if rng.random() < 0.6:
            self._put(place, self._constant())
            return
        for column in range(place[1] - 2, place[1] + 3):
            if (place[0], column) in self._numbers and rng.random() < 0.9:
                self._put((place[0], column), rng.choice(self._known_numbers))

    def _put_power(self) -> None:
        """Roots and logarithms in floating point go wrong at perfect powers, and next to them.

        A loop over bases or exponents goes wrong at its bound, so some are made of constants.
        """
        rng, place = self._rng, self._some_number()
        exponent = rng.choice((2, 2, 3, 3, 3, rng.randint(4, 62)))
        top = max(int(self._most ** (1 / exponent)), 2)
        # The old number shows how large a number may be here.
        like_old = round(abs(self._numbers[place]) ** (1 / exponent))
        base = rng.choice((rng.randint(2, min(top, 16)), like_old))
        if (small := [n for n in self._known_numbers if n <= 64]) and rng.random() < 0.25:
            base, exponent = rng.choices(small, k=2)
        self._put(place, self._near(min(base**exponent, self._most)))

    def _nudge(self) -> None:
        """Moves a number a little, relates it to others, or keeps its remainder by a constant."""
        rng, place = self._rng, self._some_number()
        old, constant = self._numbers[place], self._exact_constant()
        first, second = self._numbers[self._some_number()], self._numbers[self._some_number()]
        moved = (old + 1, old - 1, old + 2, old - 2, old // 2, 2 * old, -old)
        related = (first, self._near(first), first + second, abs(first - second))
        self._put(place, rng.choice(rng.choice((moved, related, (old + constant, old - constant)))))

    def _put_progression(self) -> None:
        """Fills a table with one step along its rows, and another from row to row.

        A single line and a single column count as tables too. Some progressions jump once, since
        a program that looks for a pattern must also refuse what almost has it.
        """
        rng, table = self._rng, self._some_table()
        along = self._step()
        down = rng.choice((self._step(), along * len(table[0]), *[self._exact_constant()] * 2))
        first = rng.choice((self._numbers[table[0][0]], rng.randint(0, 10), self._constant()))
        if rng.random() < 0.3:  # The progression passes through that value, or ends with it.
            first -= along * rng.randrange(len(table[0]))
        jump = rng.choice((0, 0, 0, 1, -1, self._exact_constant(), self._exact_constant()))
        top, left = rng.choice((0, rng.randrange(len(table)))), rng.randrange(len(table[0]))
        for row, places in enumerate(table):
            for column, place in enumerate(places):
                has_jumped = row >= top and column >= left
                self._put(place, first + row * down + column * along + jump * has_jumped)

    def _step(self) -> int:
        rng, constant = self._rng, self._exact_constant()
        return rng.choice(
            (1, 1, 1, -1, 0, rng.randint(2, 9), constant, constant + rng.choice((1, -1)))
        )

    def _some_table(self) -> list[list[Place]]:
        """Picks lines in a row that have their numbers at the same positions, or a part of them."""
        rng, columns = self._rng, dict[int, list[int]]()
        for row, column in self._numbers:
            columns.setdefault(row, []).append(column)
        first = last = rng.choice(list(self._numbers))[0]
        while columns.get(first - 1) == columns[last]:
            first -= 1
        while columns.get(last + 1) == columns[first]:
            last += 1
        first += first < last and rng.random() < 0.3  # The first line may hold the table's sizes.
        chosen, part = columns[first], rng.random()
        if part < 0.15:
            chosen = [rng.choice(chosen)]
        elif part < 0.3:
            chosen = chosen[1:] or chosen  # Each line may start with its length.
        elif part < 0.4:
            first = last = rng.randint(first, last)
        return [[(row, column) for column in chosen] for row in range(first, last + 1)]

    def _put_words(self) -> None:
        """Replaces a word, or writes over some or all of it, so that it keeps its length."""
        rng, place = self._rng, self._rng.choice(self._words)
        old, word = self._lines[place[0]][place[1]], rng.choice(self._known_words)
        start = rng.randint(0, max(len(old) - len(word), 0))
        inside = old[:start] + word + old[start + len(word) :]
        few = [word, *rng.choices(self._known_words, k=rng.randint(0, 2))]
        joined = "".join(rng.choices(few, k=rng.randint(2, 4)))
        filled = "".join(rng.choices(few, k=len(old)))[: len(old)]
        self._put(place, rng.choice((word, word, inside, inside, joined, filled)))

    def _change_letter(self) -> None:
        """Replaces, drops or doubles a letter, swaps it with the next, or copies another word."""
        rng = self._rng
        place, other = rng.choices(self._words, k=2)
        old, other_word = (self._lines[row][column] for row, column in (place, other))
        at = rng.randrange(len(old))
        before, letter, after = old[:at], old[at], old[at + 1 :]
        neighbour = chr(ord(letter) + rng.choice((1, -1))) if "!" < letter < "~" else letter
        middle = rng.choice((neighbour, rng.choice(other_word), "", letter * 2))
        swapped = before + after[:1] + letter + after[1:]
        self._put(place, rng.choice((*[before + middle + after] * 4, swapped, other_word)))
