"""The built-in checkers, which compare an output with the answer in constant memory.

Most outputs equal the answer byte for byte, so the two files are first compared as raw chunks.
From the first chunk that differs, each is split into tokens, a batch at a time, and the batches are
compared as lists. The modes differ only in what a token is: for `lines` a line break is one too,
and for `spaces` and `exact` so is every whitespace character. A token that is longer than a chunk
is cut at fixed distances from its own start, so equal tokens are always cut alike.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from judge.model import Comparison
from judge.sandbox.blob import CHUNK, Blob

_SPACES = b" \n\t\r\v\f"
_TOKEN = {
    "tokens": rb"\S+",
    "lines": rb"\n|\S+",
    "spaces": rb"\s|\S+",
    "exact": rb"\s|\S+",
}
_MORE = b" ..."  # marks a piece of a token that is longer than a chunk


class Spot(NamedTuple):
    """A token, and where in its file it starts."""

    offset: int
    token: bytes | None  # None at the end of the file


class _Tokens:
    """Reads a file's tokens, a batch at a time."""

    def __init__(self, file: Blob, start: int, how: Comparison) -> None:
        self._file, self._how = file, how
        self._pieces = _pieces(file, start)
        self._offset, self._text = start, b""
        self.batch: list[bytes] = []
        self.taken = 0

    def left(self) -> int:
        """Counts the batch's untaken tokens, loading the next batch if need be. 0 is the end."""
        while self.taken == len(self.batch):
            if not (piece := next(self._pieces, None)):
                return 0
            self._offset, self._text, whole = piece
            text = self._text.lower() if self._how.ignore_case else self._text
            if not whole:
                self.batch = [text + _MORE]
            elif self._how.mode == "tokens":
                self.batch = text.split()
            else:
                self.batch = re.findall(_TOKEN[self._how.mode], text)
            self.taken = 0
        return len(self.batch) - self.taken

    def skip_line_breaks(self) -> None:
        while self.left() and self.batch[self.taken] == b"\n":
            self.taken += 1

    def spot(self) -> Spot:
        if not self.left():
            return Spot(self._file.size, None)
        found = next(islice(re.finditer(_TOKEN[self._how.mode], self._text), self.taken, None))
        return Spot(self._offset + found.start(), found[0])


def first_difference(output: Blob, answer: Blob, how: Comparison) -> tuple[Spot, Spot] | None:
    """Finds the first tokens of the output and the answer that differ, or None if none do."""
    start = _shared_start(output, answer)
    if start is None:
        return None
    got, expected = _Tokens(output, start, how), _Tokens(answer, start, how)
    while count := min(got.left(), expected.left()):
        ours = got.batch[got.taken : got.taken + count]
        theirs = expected.batch[expected.taken : expected.taken + count]
        equal = _equal_run(ours, theirs, how)
        got.taken += equal
        expected.taken += equal
        if equal < count:
            return got.spot(), expected.spot()
    if how.mode == "lines":
        got.skip_line_breaks()
        expected.skip_line_breaks()
    return (got.spot(), expected.spot()) if got.left() or expected.left() else None


def count_tokens(file: Blob) -> int:
    return sum(len(text.split()) for _, text, _ in _pieces(file, 0))


def token_at(file: Blob, index: int) -> Spot:
    """Finds the token with this index, counted from 0."""
    tokens = _Tokens(file, 0, Comparison())
    while step := min(tokens.left(), index):
        tokens.taken += step
        index -= step
    return tokens.spot()


def _equal_run(got: list[bytes], expected: list[bytes], how: Comparison) -> int:
    """Counts the tokens that agree before the first that does not."""
    if got == expected:
        return len(got)
    from judge.judging import tolerance

    lenient = how.absolute is not None or how.relative is not None
    if lenient and tolerance.all_close(got, expected, how):
        return len(got)
    for index, (ours, theirs) in enumerate(zip(got, expected, strict=True)):
        if ours != theirs and not (lenient and tolerance.is_close(ours, theirs, how)):
            return index
    return len(got)


def _shared_start(output: Blob, answer: Blob) -> int | None:
    """Finds an offset between tokens up to which the files are equal. None: they are identical."""
    offset = 0
    while (chunk := output.read(offset, CHUNK)) == answer.read(offset, CHUNK):
        if len(chunk) < CHUNK:
            return None
        offset += CHUNK
    for start in reversed(range(0, offset, CHUNK)):
        if cut := _after_last_space(output.read(start, CHUNK)):
            return start + cut
    return 0


def _after_last_space(text: bytes) -> int:
    return max(map(text.rfind, _SPACES)) + 1


def _pieces(file: Blob, offset: int) -> Iterator[tuple[int, bytes, bool]]:
    """Yields pieces of the file, each with its offset and whether it ends between tokens."""
    text = b""
    for chunk in file.chunks(offset):
        text += chunk
        if len(text) > CHUNK and not re.search(rb"\s", text[: CHUNK + 1]):
            yield offset, text[:CHUNK], False
            offset, text = offset + CHUNK, text[CHUNK:]
        cut = _after_last_space(text)
        yield offset, text[:cut], True
        offset, text = offset + cut, text[cut:]
    yield offset, text, True
