"""Shares the server's threads out, so that one person's requests hold up nobody else's.

Requests of one person to one route wait in a line of their own, and a request that waits takes no
thread. Only the head of each line competes for a thread, so people are served in turn. Slow routes
have their own threads: however many of them are asked for, the pages still find one free.
"""

import asyncio
import functools
from collections.abc import Callable, Hashable
from typing import TypeVar

import anyio
from starlette.exceptions import HTTPException

T = TypeVar("T")

_THREADS, _SLOW_THREADS = 40, 8
_LONGEST_LINE, _LONGEST_SLOW_LINE = 200, 20
_ADMIN_AT_ONCE = 4  # an admin's page may have to wait while a problem's tests are made


class _Line:
    def __init__(self, at_once: int) -> None:
        self.head = asyncio.Semaphore(at_once)
        self.length = 0


class Turns:
    """The waiting lines. Only the event loop's thread may use it."""

    def __init__(self) -> None:
        self._lines: dict[Hashable, _Line] = {}

    @functools.cached_property
    def _threads(self) -> tuple[anyio.CapacityLimiter, anyio.CapacityLimiter]:
        """The limiters for quick and for slow routes.

        They are made late, because an older anyio can make them only once the event loop runs.
        """
        return anyio.CapacityLimiter(_THREADS), anyio.CapacityLimiter(_SLOW_THREADS)

    async def run(
        self, work: Callable[[], T], key: Hashable, *, is_admin: bool, is_slow: bool = False
    ) -> T:
        """Runs `work` in a thread, after what came earlier with the same `key`."""
        line = self._lines.setdefault(key, _Line(_ADMIN_AT_ONCE if is_admin else 1))
        if line.length >= (_LONGEST_SLOW_LINE if is_slow else _LONGEST_LINE) and not is_admin:
            text = "too many requests at once; wait for the earlier ones to be answered"
            raise HTTPException(429, text, {"Retry-After": "1"})
        line.length += 1
        try:
            async with line.head:
                quick, slow = self._threads
                return await anyio.to_thread.run_sync(work, limiter=slow if is_slow else quick)
        finally:
            line.length -= 1
            if not line.length:
                del self._lines[key]
