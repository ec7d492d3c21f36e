"""The machine's launchers, shared by every problem and submission of a process."""

from __future__ import annotations

import contextlib
import functools
import itertools
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from judge.errors import warn
from judge.sandbox.pool import Pool, cores
from judge.sandbox.pool import Ticket as Ticket
from judge.sandbox.spec import Confinement

if TYPE_CHECKING:
    from judge.judging.recent_builds import RecentBuilds

A = TypeVar("A")
B = TypeVar("B")


class Executor:
    """Owns the launchers, and lets at most `jobs` runs go on at a time. Any thread may use it.

    It is a context manager: leaving it ends every run, and removes the temporary files.

    `endless` is for a program that may send it any number of other people's sources. Their builds
    then stay out of the cache, and get no precompiled header of their own.
    """

    def __init__(self, jobs: int | None = None, endless: bool = False) -> None:
        self.jobs, self.endless = jobs or cores(), endless
        self.recent_builds: RecentBuilds | None = None
        if endless:
            from judge.judging import recent_builds

            self.recent_builds = recent_builds.RecentBuilds()
        self.pool = Pool(self.jobs)  # only the package `judging` may use it

    def __enter__(self) -> Executor:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def hang_up(self) -> None:
        """Lets the launchers exit once nothing more is to be run, so that `close` need not wait."""
        self.pool.hang_up()

    def close(self) -> None:
        self.pool.close()

    @functools.cached_property
    def confinement(self) -> Confinement:
        """What this machine's sandbox can enforce. The first use warns if that is not all."""
        with self.pool.slot() as slot:
            found = slot.main.confinement
        _warn_once(found)
        return found

    def prestart(self, count: int = 1, helpers: bool = False) -> None:
        """Starts launchers now, so that they are ready in time. `helpers` are those for tools."""
        self.pool.prestart(count, helpers)

    def cancel(self, ticket: Ticket) -> None:
        """Stops the work that holds this ticket, and no other. That work raises Cancelled."""
        self.pool.cancel(ticket)

    @contextlib.contextmanager
    def ticket_for(self, seconds: float) -> Iterator[Ticket]:
        """Gives a ticket that is cancelled after that long, which stops its runs and builds."""
        ticket = Ticket()
        timer = threading.Timer(max(seconds, 0), self.cancel, [ticket])
        timer.daemon = True
        timer.start()
        try:
            yield ticket
        finally:
            timer.cancel()

    @contextlib.contextmanager
    def temporary_folder(self) -> Iterator[Path]:
        """Makes a folder that no run can read. If this judge is killed, the next removes it."""
        with tempfile.TemporaryDirectory(dir=self.pool.scratch.path) as folder:
            yield Path(folder)

    def map(self, work: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
        """Calls `work` on each item, on one thread for each job. Results keep their order."""
        from concurrent.futures import ThreadPoolExecutor

        threads = ThreadPoolExecutor(self.jobs)
        try:
            yield from threads.map(work, items)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def as_completed(self, work: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
        """Like `map`, but yields each result as soon as it is ready.

        It draws at most two items for each job ahead of the results, so `items` may be endless.
        """
        from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

        threads, items = ThreadPoolExecutor(self.jobs), iter(items)
        pending: set[Future[B]] = set()
        try:
            while True:
                more = itertools.islice(items, 2 * self.jobs - len(pending))
                if not (pending := pending | {threads.submit(work, item) for item in more}):
                    return
                done, pending = wait(pending, return_when=FIRST_COMPLETED)
                yield from (future.result() for future in done)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)


@functools.cache
def _warn_once(confinement: Confinement) -> None:
    if confinement.gaps:
        gaps = f"a submission can {'; '.join(confinement.gaps)}"
        mend = f"To mend that, {confinement.advice}"
        warn(f"the sandbox is {confinement.tier}, not full: {gaps}. {mend}. See `judge doctor`.")
