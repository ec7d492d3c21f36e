"""Lists every input that a description allows, if there are few.

Writing an input is a series of choices: a number, a length, a letter, an alternative. The choices
turn like the wheels of an odometer, and the input is written anew for each setting, because a
wheel's range may depend on those before it. Only the ranges are heeded on the way. Rules such as
`distinct`, `tree`, `sum` or a condition are left to validation, which drops the inputs that
break them.

Each wheel starts at its highest value. So the first input is usually the one with the most choices,
and a description that allows far too many is given up at once. To give up is always safe; a list
that is returned is always complete.
"""

import contextlib
from collections.abc import Iterator, Sequence
from typing import TypeVar

from judge.inputs import lookups
from judge.inputs.arithmetic import Expression, Values
from judge.inputs.description import INDEX, Description, Field, Invalid, Item, Line, Value
from judge.inputs.validate import validate

T = TypeVar("T")
# For each input that is wanted, how much may be spent on those that validation drops.
_SETTINGS_PER_INPUT, _CHOICES_PER_INPUT = 50, 300


class _TooMany(Exception):
    """There are too many inputs to list, or they are too long."""


class _DeadEnd(Exception):
    """The choices so far leave a range empty, or a count negative."""


def every_input(description: Description, most: int, longest: int) -> list[bytes] | None:
    """Returns all valid inputs, or None if there may be more than `most`.

    It also returns None if an array, a repeat or a word can be longer than `longest`.
    """
    odometer = _Odometer(most)
    writer = _Writer(description, odometer, longest)
    found: dict[bytes, None] = {}  # Two alternatives may give the same line.
    with contextlib.suppress(_TooMany):
        while len(found) <= most:
            if not odometer.turn():
                return list(found)
            with contextlib.suppress(_DeadEnd, Invalid, ArithmeticError):
                data = "".join(f"{line}\n" for line in writer.lines(description.items, {})).encode()
                validate(description, data)
                found[data] = None
    return None


class _Odometer:
    def __init__(self, most: int) -> None:
        self._most, self._choices_left = most, most * _CHOICES_PER_INPUT
        self._wheels: list[int] = []  # for each choice of this setting, how many are still to come
        self._has_begun = False
        self._next_wheel, self._settings = 0, 1  # the product of the ranges that were met so far

    def turn(self) -> bool:
        """Moves on to the next setting, and returns whether there is one."""
        while self._wheels and not self._wheels[-1]:
            self._wheels.pop()
        if self._wheels:
            self._wheels[-1] -= 1
        elif self._has_begun:
            return False
        self._has_begun, self._next_wheel, self._settings = True, 0, 1
        return True

    def number(self, low: int, high: int) -> int:
        if low > high:
            raise _DeadEnd
        self._settings *= high - low + 1
        self._choices_left -= 1
        is_too_wide = high - low >= self._most or self._settings > self._most * _SETTINGS_PER_INPUT
        if is_too_wide or self._choices_left < 0:
            raise _TooMany
        if self._next_wheel == len(self._wheels):
            self._wheels.append(high - low)
        self._next_wheel += 1
        return low + self._wheels[self._next_wheel - 1]

    def one_of(self, options: Sequence[T]) -> T:
        return options[self.number(0, len(options) - 1)]


class _Writer:
    """Writes the input for the odometer's present setting."""

    def __init__(self, description: Description, odometer: _Odometer, longest: int) -> None:
        self._domains, self._odometer, self._longest = description.domains, odometer, longest

    def lines(self, items: Sequence[Item], values: Values) -> Iterator[str]:
        for item in items:
            if isinstance(item, Line):
                fields = self._odometer.one_of(item.alternatives)
                words = [word for field in fields for word in self._words(field, values)]
                yield from () if item.unwritten else [" ".join(words).rstrip()]
            else:
                for inner in self._rounds(item.times, item.starts, values, item.counter):
                    yield from self.lines(item.body, inner)

    def _rounds(
        self, times: Expression, starts: Sequence[str], values: Values, counter: str = ""
    ) -> Iterator[Values]:
        """Yields the values that each round of a repeat, or each member of an array, can see."""
        if (count := int(times.value(values))) < 0:
            raise _DeadEnd
        if count > self._longest:
            raise _TooMany
        lookups.begin(starts, values)
        for index in range(1, count + 1):
            yield values | dict.fromkeys({INDEX, counter} - self._domains.keys(), index)

    def _words(self, field: Field, values: Values) -> list[str]:
        if not field.name:
            return [field.literal]
        if field.length:
            members = self._rounds(field.length, field.starts, values)
            return [self._word(field, inner) for inner in members]
        word = self._word(field, values)
        return [] if field.unwritten else [word]

    def _word(self, field: Field, values: Values) -> str:
        domain, odometer = self._domains[field.name], self._odometer
        value: Value
        if domain.choices:
            value = domain.choices[odometer.number(*domain.ends(values)) - 1]
        elif letters := domain.letters:
            if (length := odometer.number(*domain.ends(values))) > self._longest:
                raise _TooMany
            value = "".join(map(odometer.one_of, letters.by_position(length)))
        else:
            value = odometer.number(*domain.ends(values))
        values[field.name] = domain.number(value)
        if field.kept:
            lookups.keep(field.name, (values[field.name],), values)
        return domain.text(value)
