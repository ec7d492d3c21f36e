"""Counts the bytes of an input before they are made, so that a huge one is given up in time.

The meter never affects a choice of value. So an input within the bound is the same as it would be
with no meter at all.
"""

from judge.inputs import numerals
from judge.inputs.arithmetic import Values
from judge.inputs.description import Domain, Letters
from judge.inputs.feasibility import LETTERS_PER_VALUE
from judge.inputs.joined import Joined

MOST_BYTES = 128 << 20
# Writing a number and reading it back takes time that grows as the square of its length. To bound
# the time too, its bytes count once more for each so many digits that it has.
_SLOW_DIGITS = 4000


class Full(Exception):
    """The input would pass MOST_BYTES. About `fitting` such values would fill half of that."""

    def __init__(self, fitting: int) -> None:
        self.fitting = fitting


class Meter:
    """Counts what one input takes. Each method raises Full once that passes MOST_BYTES."""

    def __init__(self) -> None:
        self._bytes = self._values = 0
        self._powers: set[int] = set()

    def numbers(self, domain: Domain, low: int, high: int, count: int = 1) -> None:
        """Counts values between two ends, as if each were as long as the longest."""
        if isinstance(domain.choices, Joined):
            width = domain.choices.longest
        elif domain.choices:
            width = max(len(word.encode()) for word in domain.choices)
        else:
            width = max(numerals.digits(max(high, -low)), domain.digits + 1)
            width += width * width // _SLOW_DIGITS + (low < 0) + bool(domain.digits)
        self._add(count * (width + 1), count)

    def word(self, letters: Letters, length: int, count: int = 1) -> None:
        width = 1 if letters.middle.isascii() else len(max(letters.middle).encode())
        self._add(count * (length * width + 1), count * (1 + length // LETTERS_PER_VALUE))

    def literal(self, text: str, count: int = 1) -> None:
        self._add(count * (len(text.encode()) + 1), 0)

    def ends(self, domain: Domain, values: Values) -> None:
        """Counts each new long power in a rule, such as 3^index, which is slow to work out."""
        for power in domain.low.powers + domain.high.powers:
            if (digits := power(values)) > numerals.SHORT and digits not in self._powers:
                self._powers.add(digits)
                self._add(digits, 0)

    def _add(self, size: int, values: int) -> None:
        self._bytes += size
        self._values += values
        if self._bytes > MOST_BYTES:
            raise Full(self._values * MOST_BYTES // (2 * self._bytes))
