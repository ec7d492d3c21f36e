"""Cuts an input into the rounds of its outermost repeat, which may be its tests.

Nothing here knows whether the rounds are tests, or the rows of one test: `t` and then `t: a b`
reads just like `n` and then `n: x y`. Only runs can tell.
"""

import contextlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from judge.inputs import description as described
from judge.inputs.description import Description, Invalid, Line
from judge.inputs.inference import layout as inferred
from judge.inputs.inference.layout import Cursor, Input, Mismatch, Term, Variable
from judge.inputs.inference.search import likely_layouts
from judge.inputs.validate import validate
from judge.text import decode_output

SMALL_INPUT = 4000  # bytes; a layout is quick to guess from an input of this size
_MOST_EXAMPLES = 4
_TESTS_IN_AN_EXAMPLE, _LINES_IN_AN_EXAMPLE = 12, 24
_MOST_LINES_OF_A_TEST = 12


class Tests(NamedTuple):
    """An input as a header, its tests, and perhaps a last line such as `0 0`."""

    lines: list[bytes]
    starts: Sequence[int]  # the index of each test's first line, and then of the line after them
    count_at: tuple[int, int] | None  # the line and the token of the header that count the tests

    @property
    def total(self) -> int:
        return len(self.starts) - 1

    def own_lines(self, index: int) -> list[bytes]:
        first, end = self.starts[index], self.starts[index + 1]
        own = self.lines[first:end]
        return own + [b""] * (end - first - len(own))  # the input may end with an empty array

    def only(self, indexes: Sequence[int]) -> bytes:
        """Writes a whole input that holds just these tests, which are counted from 0."""
        header = self.lines[: self.starts[0]]
        if self.count_at:
            line, column = self.count_at
            tokens = header[line].split()
            tokens[column] = b"%d" % len(indexes)
            header[line] = b" ".join(tokens)
        body = [line for index in indexes for line in self.own_lines(index)]
        return b"\n".join([*header, *body, *self.lines[self.starts[-1] :], b""])


def as_described(description: Description, data: bytes) -> Tests | None:
    """Needs a format of one repeat among lines that hold no array, and an input that is valid."""
    items = description.items
    repeats = [item for item in items if isinstance(item, described.Repeat)]
    frame = [item for item in items if isinstance(item, Line)]
    if len(repeats) != 1 or any(field.length for field in described.fields(frame)):
        return None
    repeat, count_at = repeats[0], None
    if not repeat.to_end:
        places = {
            field.name: (number, column)
            for number, line in enumerate(frame[: items.index(repeat)])
            for column, field in enumerate(line.alternatives[0])
            if len(line.alternatives) == 1
        }
        if not (count_at := places.get(repeat.times.text)):
            return None
    try:
        return Tests(_lines(data), validate(description, data).round_starts, count_at)
    except Invalid:
        return None


def as_guessed(data: bytes, other_inputs: Iterable[bytes]) -> Tests | None:
    """Follows the likeliest layout of the problem's small inputs, if that is a repeat of tests."""
    small = [data] if len(data) <= SMALL_INPUT else list(_first_tests(data))
    for other in other_inputs:
        if len(small) == _MOST_EXAMPLES:
            break
        small += [] if other in small else [other]
    if not (layouts := likely_layouts([_tokens(one) for one in small or [_first_lines(data)]])):
        return None
    places = [at for at, item in enumerate(layouts[0]) if isinstance(item, inferred.Repeat)]
    if len(places) != 1:
        return None
    header, repeat = places[0], layouts[0][places[0]]
    assert isinstance(repeat, inferred.Repeat)
    is_counted = header == 1 and repeat.times == Term(Variable(line=0, column=0))
    if is_counted or (header == 0 and not repeat.times):
        with contextlib.suppress(Mismatch):
            return _follow(repeat, data, trailing=len(layouts[0]) - header - 1)
    return None


def _follow(repeat: inferred.Repeat, data: bytes, trailing: int) -> Tests | None:
    """Reads tests up to the last `trailing` lines. A count must then prove to be right."""
    lines, header = _lines(data), 1 if repeat.times else 0
    end = len(lines) - trailing
    if all(isinstance(item, int) for item in repeat.body):  # then no line needs to be read
        starts = list(range(header, end + 1, len(repeat.body)))
    else:
        rows, starts = _tokens(data), [header]
        while starts[-1] < end:
            cursor = Cursor(rows, starts[-1], {0: rows[0]} if header else {})
            starts.append(inferred.follow(repeat.body, cursor, {}).at)
            if starts[-1] == cursor.at:
                return None
    if not starts or starts[-1] < end:
        return None
    if header and lines[0].split()[:1] != [b"%d" % (len(starts) - 1)]:
        return None
    return Tests(lines, starts, (0, 0) if header else None)


def _first_tests(data: bytes) -> Iterable[bytes]:
    """Makes a small example of a large input, if its count suggests tests of equal height."""
    count, _, rest = data.rstrip().partition(b"\n")
    if len(count) > 9 or not count.strip().isdigit() or not int(count):
        return
    height, spare = divmod(rest.count(b"\n") + 1, int(count))
    if not spare and height <= _MOST_LINES_OF_A_TEST:
        tests = Tests(_lines(data), range(1, int(count) * height + 2, height), (0, 0))
        example = tests.only(range(min(tests.total, _TESTS_IN_AN_EXAMPLE)))
        yield from [example] if len(example) <= 4 * SMALL_INPUT else []


def _first_lines(data: bytes) -> bytes:
    """Makes a small example of a large input whose tests may run to its end, or to a last line."""
    lines = data[:SMALL_INPUT].split(b"\n")[:-1][:_LINES_IN_AN_EXAMPLE]
    return b"\n".join([*lines, data.rstrip().rpartition(b"\n")[2][:SMALL_INPUT]])


def _lines(data: bytes) -> list[bytes]:
    return data.rstrip().split(b"\n")


def _tokens(data: bytes) -> Input:
    return [list(map(decode_output, line.split())) for line in _lines(data)]
