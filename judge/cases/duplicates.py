"""Finds the cases that have a given input, without reading them all."""

import bisect
import functools
import hashlib
from collections import defaultdict
from collections.abc import Iterable

from judge.formats.casefolder import Pair
from judge.judging import casefiles
from judge.sandbox.blob import Blob
from judge.text import BYTE_ORDER_MARK

_TRAILING_SPACE = 64  # bytes; a file that is padded with more is not recognised


class InputIndex:
    """Two inputs are the same if they differ only in line endings and in white space at the end.

    Such files are nearly of one size, so a search reads only the files whose size is in range.
    A file that has been read is kept by its digest, and is never read again.
    """

    def __init__(self, pairs: Iterable[Pair]) -> None:
        sized = ((pair.input.stat().st_size, pair) for pair in pairs if pair.input.exists())
        self._unread = sorted(sized, key=_size)
        self._by_digest: dict[bytes, list[Pair]] = defaultdict(list)
        self._trimmed = functools.lru_cache(1)(_trimmed)  # a new input is sought, and then added

    def same_as(self, given: Blob) -> list[Pair]:
        digest, least = self._trimmed(given)
        carriage_returns = sum(chunk.count(b"\n") for chunk in given.chunks())
        most = given.size + carriage_returns + len(BYTE_ORDER_MARK) + _TRAILING_SPACE
        start = bisect.bisect_left(self._unread, least, key=_size)
        end = bisect.bisect_right(self._unread, most, key=_size)
        for _, pair in self._unread[start:end]:
            self.add(pair, casefiles.read_answer(pair.input, True))
        del self._unread[start:end]
        return list(self._by_digest.get(digest, ()))

    def add(self, pair: Pair, given: Blob) -> None:
        self._by_digest[self._trimmed(given)[0]].append(pair)


def _size(sized: tuple[int, Pair]) -> int:
    return sized[0]


def _trimmed(given: Blob) -> tuple[bytes, int]:
    """The digest and the length of an input without the white space at its end."""
    so_far, to_last_token = hashlib.sha256(), hashlib.sha256()
    offset = length = 0
    for chunk in given.chunks():
        so_far.update(text := chunk.rstrip())
        if text:
            to_last_token, length = so_far.copy(), offset + len(text)
        so_far.update(chunk[len(text) :])
        offset += len(chunk)
    return to_last_token.digest(), length
