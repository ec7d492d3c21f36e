"""The best input so far, and the one gate through which a candidate replaces it."""

import time
from collections.abc import Callable


class OutOfTime(Exception):
    """The deadline has passed. This unwinds whichever pass is running."""


def sort_key(data: bytes) -> tuple[int, int, bytes]:
    """Orders inputs from the simplest: by their tokens, then their length, then their bytes."""
    return len(data.split()), len(data), data


class ShrinkState:
    """Keeps the first three invariants that `shrinker` describes."""

    def __init__(self, data: bytes, still_fails: Callable[[bytes], bool], deadline: float) -> None:
        self.best, self.deadline = data, deadline
        self._best_key, self._still_fails = sort_key(data), still_fails
        self._tried: set[int] = set()  # hashes, since the inputs may be large

    def is_worth_running(self, candidate: bytes) -> bool:
        """Whether a candidate is new, and simpler than the best input. Raises OutOfTime."""
        if time.monotonic() > self.deadline:
            raise OutOfTime
        return hash(candidate) not in self._tried and sort_key(candidate) < self._best_key

    def consider(self, candidate: bytes) -> bool:
        """Makes a candidate the best input if it is simpler and still fails. Raises OutOfTime."""
        if not self.is_worth_running(candidate):
            return False
        self._tried.add(hash(candidate))
        if not self._still_fails(candidate):
            return False
        self.best, self._best_key = candidate, sort_key(candidate)
        return True

    def repeat_until_stable(self, *passes: Callable[[], None]) -> None:
        """Runs the passes in turn until a whole round changes nothing.

        One pass often makes room for another: once a value is lower, its neighbour can be cut.
        """
        before = None
        while before != self.best:
            before = self.best
            for one_pass in passes:
                one_pass()
