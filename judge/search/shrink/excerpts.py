"""Looks for a short stretch of a long input that fails by itself.

The shrinker works from the top down, so its first candidates are nearly as long as the input, and a
brute force may be too slow for all of them. This search works from the bottom up. An *excerpt*
keeps a stretch of the items that the outermost sizes count: some of the tests, or some of an array.

The first excerpt is the one item at which the failure is suspected. Later ones lie to the left and
the right by turns, and overlap a little, since a test may fail only after the one before it. A
brute force's time grows faster than its input, so the search goes quickest with excerpts that cost
about twice what starting the programs does. They are doubled or halved to stay near that. If one
item alone is too slow, the search goes on within that item.
"""

import math
import time
from collections import Counter
from collections.abc import Callable

from judge.authoring.tools import TooSlow
from judge.inputs.cells import Cell, Parts, Series
from judge.inputs.description import Description, Invalid
from judge.inputs.roles import Roles
from judge.inputs.validate import validate

_CHEAP_SECONDS = 0.05


def find_failing_excerpt(
    description: Description,
    data: bytes,
    suspected: float,
    fails: Callable[[bytes], bool],
    deadline: float,
) -> bool:
    """Calls `fails` with valid excerpts until it returns true. It may raise TooSlow.

    `suspected` is the share of the items that come before the first one to try.
    """
    excerpts = _Excerpts(description, data)
    count, width, widest, goes_left = excerpts.count, 1, excerpts.count, True
    quickest = math.inf  # seconds for an excerpt
    left = right = min(int(suspected * count) + 1, count)  # The items between these were tried.
    while right - left < count and time.monotonic() < deadline:
        goes_left = left > 0 and (goes_left or right == count)
        overlap = min(width // 8 + (width > 1), right - left)
        if goes_left:
            start, end = max(left - width, 0), left + overlap
        else:
            start, end = right - overlap, min(right + width, count)
        started, is_dear = time.monotonic(), False
        if excerpt := excerpts.of(start, end):
            try:
                if fails(excerpt):
                    return True
            except TooSlow:
                widest = max(width // 4, 1)
                if width > 1:
                    width = widest
                    continue
                if find_failing_excerpt(description, excerpt, 0, fails, deadline):
                    return True
            quickest = min(quickest, took := time.monotonic() - started)
            is_dear = took > max(3 * quickest, _CHEAP_SECONDS)
        left, right, goes_left = min(left, start), max(right, end), not goes_left
        width = max(width // 2, 1) if is_dear else min(width * 2, widest)
    return False


class _Excerpts:
    """Takes the input apart only once, so an excerpt costs little more than its own length."""

    def __init__(self, description: Description, data: bytes) -> None:
        self._description, self._length = description, len(data.rstrip())
        self._parts = Parts(description, data, validate(description, data))
        # Making an excerpt cuts words, and renumbers a permutation.
        changing = (one for one in self._parts.cells if one.domain.letters or one.domain.complete)
        self._values = {cell: cell.value for cell in changing}
        sizes, uses = Roles(description).sizes, Counter(cell.name for cell in self._parts.cells)
        self._counts = {
            cell: cell.value
            for cell in self._parts.cells
            if cell.name in sizes and uses[cell.name] == 1 and isinstance(cell.value, int)
        }
        followers = (one for size in self._counts for one in size.followers)
        self._members = {one: one.members for one in followers if isinstance(one, Series)}
        self.count = min(max(self._counts.values(), default=0), self._length)

    def of(self, start: int, end: int) -> bytes | None:
        """Returns these items, unless they make no valid input, or make the whole input.

        They are counted by the largest size. Each other size keeps as many, from a like place.
        """
        for cell, value in self._values.items():
            cell.value = value
        for size, count in self._counts.items():
            size.value = kept = min(count, max(end - start, size.ends[0]))
            self._skip(size, max(min(end * count // self.count, count) - kept, 0))
        try:
            excerpt = self._parts.text()
            validate(self._description, excerpt)
        except (Invalid, ArithmeticError):
            return None
        return excerpt if len(excerpt.rstrip()) < self._length else None

    def _skip(self, size: Cell, items: int) -> None:
        """Drops the first items of all that a size counts. Writing drops the last."""
        for follower in size.followers:
            if isinstance(follower, Series):
                follower.members = self._members[follower][items:]
            elif follower.domain.letters and size.name in follower.domain.low.names:
                follower.value = str(follower.value)[items:]
