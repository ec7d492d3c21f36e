"""Proposes how an answer divides among the tests, from its looks alone."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from judge.search.failing_test.split import Tests

_LINE = re.compile(rb"(?m)^[ \t]*\S")
_WORD = re.compile(rb"(?m)^[ \t]*[A-Za-z]")
_FIRST_LABEL = re.compile(rb"\s*([A-Za-z#][A-Za-z #]{0,30})1(?![0-9])")
_MOST_COLUMNS = 4


class Labels:
    """The numbers that some answers put before each test, as in `Case #1:`."""

    def __init__(self, answer: bytes, total: int) -> None:
        self.pattern: re.Pattern[bytes] | None = None
        if first := _FIRST_LABEL.match(answer):
            pattern = re.compile(rb"(?m)^(%s)([0-9]+)" % re.escape(first[1]))
            numbers = [number for _, number in pattern.findall(answer)]
            if numbers == [b"%d" % number for number in range(1, total + 1)]:
                self.pattern = pattern

    def renumbered(self, text: bytes) -> bytes:
        """Numbers the labels from 1, as they would be if these were the only tests."""
        if not self.pattern:
            return text
        numbers = itertools.count(1)
        return self.pattern.sub(lambda label: b"%s%d" % (label[1], next(numbers)), text)


class Division(NamedTuple):
    """Test `i` has `heights[i]` of the lines that match `marker`, and what follows each of them."""

    marker: re.Pattern[bytes]
    heights: Sequence[int]

    def fits(self, text: bytes, tests: Sequence[int]) -> bool:
        """Whether a text looks like the output for just these tests."""
        return len(self.marker.findall(text)) == sum(self.heights[test] for test in tests)

    def offsets(self, answer: bytes) -> list[int]:
        """Where each test's part of the whole answer starts, and then where the last one ends."""
        marks = [*(found.start() for found in self.marker.finditer(answer)), len(answer)]
        return [0, *(marks[count] for count in itertools.accumulate(self.heights))]


def divisions(answer: bytes, tests: Tests, labels: Labels) -> Iterator[Division]:
    """Yields the divisions that account for the whole answer, the likeliest first.

    A test's answer may start with a label, be one line, or start with the only line that is a
    word, as YES before a solution does. Or all may be equally high, or as high as a number on
    their first line says, such as a count of queries.
    """
    total, lines = tests.total, len(_LINE.findall(answer))
    if labels.pattern:
        yield Division(labels.pattern, [1] * total)
        return
    if lines == total:
        yield Division(_LINE, [1] * total)
        return
    proposed = [Division(_WORD, [1] * total)] if _WORD.match(answer.lstrip()) else []
    proposed.append(Division(_LINE, [lines // total] * total))
    heads = (b"".join(tests.own_lines(i)[:1]).split(None, _MOST_COLUMNS) for i in range(total))
    for column in zip(*heads, strict=False):
        if all(token.isdigit() and len(token) < 9 for token in column):
            proposed.append(Division(_LINE, list(map(int, column))))
    for at, division in enumerate(proposed):
        if division.fits(answer, range(total)) and division not in proposed[:at]:
            yield division
