"""Limits how often someone may do a thing: a burst at once, and then one every so many seconds."""

import math
import threading
from collections.abc import Hashable

from starlette.exceptions import HTTPException

from judge.workflows.contest.clock import Clock

_MOST_KEYS = 10_000


class Rate:
    """A leaky bucket for each key.

    Each use adds `every` seconds to the key's debt, which runs down as time passes. A use is
    refused if it would take the debt beyond `burst` uses. So only one number is kept for a key: the
    time at which its debt will be paid off. When there are too many keys, the one used longest ago
    is forgotten.
    """

    def __init__(self, what: str, clock: Clock, burst: int, every: float) -> None:
        self._what, self._clock, self._burst, self._every = what, clock, burst, every
        self._paid_off: dict[Hashable, float] = {}  # when each will have its whole burst again
        self._lock = threading.RLock()

    def check(self, key: Hashable) -> None:
        """Raises a 429 if the key has no use left now."""
        debt = self._paid_off.get(key, 0) - self._clock.monotonic()
        if (wait := math.ceil(debt - (self._burst - 1) * self._every)) > 0:
            text = f"too many {self._what}; try again in {wait} s"
            raise HTTPException(429, text, {"Retry-After": str(wait)})

    def count(self, key: Hashable, times: int = 1) -> None:
        """Records a use. With `times` of -1, it gives one back."""
        with self._lock:
            now = self._clock.monotonic()
            self._paid_off[key] = max(self._paid_off.pop(key, 0), now) + times * self._every
            if len(self._paid_off) > _MOST_KEYS:
                del self._paid_off[next(iter(self._paid_off))]

    def take(self, key: Hashable) -> None:
        with self._lock:
            self.check(key)
            self.count(key)
