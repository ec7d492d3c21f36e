"""Spreads a search over the jobs, so that their number does not change what it finds."""

import threading
from collections.abc import Callable
from typing import TypeVar

from judge.judging.executor import Executor

T = TypeVar("T")


def first_find(
    executor: Executor, runs: range, attempt: Callable[[int], T | None]
) -> tuple[int, T] | None:
    """Makes runs on all jobs, and returns the earliest that finds a failure, with its find.

    Each job takes the next run in turn. A run *ends the search* if it finds a failure, or if it
    raises an error. The runs before it are still completed, and the earliest ending is the result.
    So the number of jobs does not change what is found, and an error in a later run, which one job
    would never have reached, is dropped.
    """
    lock, waiting = threading.Lock(), iter(runs)
    endings: dict[int, T | Exception] = {}

    def work(_: int) -> None:
        while True:
            with lock:
                if endings or (run := next(waiting, None)) is None:
                    return
            ending: T | Exception | None
            try:
                ending = attempt(run)
            except Exception as error:
                ending = error
            if ending:
                with lock:
                    endings[run] = ending

    list(executor.map(work, range(executor.jobs)))
    if not endings:
        return None
    if isinstance(earliest := endings[min(endings)], Exception):
        raise earliest
    return min(endings), earliest
