"""A word that is joined from parts, such as `+d10` or `23:59`.

It is a choice among words, of which there are too many to list. So the words are numbered as an
odometer counts, with one wheel for each part, and are made only when they are asked for.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Union

from judge.inputs import numerals

_INTEGER = re.compile(r"-?[0-9]+")


class Numbers(NamedTuple):
    """A part that is an integer."""

    low: int
    high: int
    width: int  # It is padded with zeros to so many digits.

    def text(self, number: int) -> str:
        return numerals.text(number).zfill(self.width)

    @property
    def longest(self) -> int:
        return max(len(self.text(self.low)), len(self.text(self.high)))


Part = Union[Numbers, tuple[str, ...]]  # noqa: UP007  (for Python 3.9)


class Joined:
    """The words that some parts make. A *setting* gives each part's option, counted from 0."""

    def __init__(self, parts: tuple[Part, ...]) -> None:
        self._parts = parts
        self._sizes = [p.high - p.low + 1 if isinstance(p, Numbers) else len(p) for p in parts]
        self.size = math.prod(self._sizes)
        self.longest = sum(
            part.longest if isinstance(part, Numbers) else max(len(one.encode()) for one in part)
            for part in parts
        )

    def __getitem__(self, number: int) -> str:
        if not 0 <= number < self.size:
            raise IndexError(number)
        setting = []
        for size in reversed(self._sizes):
            number, option = divmod(number, size)
            setting.append(option)
        return self.word(setting[::-1])

    def __contains__(self, word: str) -> bool:
        return self.setting(word) is not None

    def word(self, setting: Sequence[int]) -> str:
        return "".join(
            part.text(part.low + setting[place])
            if isinstance(part, Numbers)
            else part[setting[place]]
            for place, part in enumerate(self._parts)
        )

    def setting(self, word: str) -> list[int] | None:
        """Returns a setting that makes the word, if there is one.

        A part may end in several places, as in `C|C#`. So it keeps one way to reach each of them.
        """
        ways: dict[int, list[int]] = {0: []}
        for part in self._parts:
            ways = {
                start + length: [*setting, option]
                for start, setting in ways.items()
                for option, length in _matches(part, word, start)
            }
        return ways.get(len(word))


def _matches(part: Part, word: str, start: int) -> Iterator[tuple[int, int]]:
    """Yields each option of a part that stands in the word at `start`, with its length."""
    if not isinstance(part, Numbers):
        yield from ((n, len(one)) for n, one in enumerate(part) if word.startswith(one, start))
    elif found := _INTEGER.match(word, start, start + part.longest):
        for length in range(1 + (word[start] == "-"), len(found[0]) + 1):
            number = numerals.parse((text := found[0][:length]).encode())
            if part.low <= number <= part.high and part.text(number) == text:
                yield number - part.low, length
