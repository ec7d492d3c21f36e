"""The one place where a served contest learns what time it is."""

import asyncio
import time
from datetime import datetime


class Clock:
    """The machine's clock.

    Everything in the server that depends on the time asks the contest's clock, so that a test can
    pass in one that it sets itself (see `tests/serving.py`). No flag, file or environment variable
    chooses another clock, so a real contest always runs on this one.

    The time-outs of connections are the exception. They measure the network and not the contest,
    and a jump of the clock must not cut every client off.
    """

    def now(self) -> float:
        """Returns the Unix time. It dates submissions, and decides the start and the deadline."""
        return time.time()

    def monotonic(self) -> float:
        """Returns seconds that never run backwards, for rate limits and retries."""
        return time.monotonic()

    async def sleep(self, seconds: float) -> None:
        """Pauses a task, usually between two rounds of polling."""
        await asyncio.sleep(seconds)


def date_text(unix_time: float) -> str:
    """Writes a moment in full, in this machine's time zone: `Sun 2027-01-10 18:00 CET`."""
    return f"{datetime.fromtimestamp(unix_time).astimezone():%a %Y-%m-%d %H:%M %Z}"
