"""Runs whose time is not reported: a problem's own programs, and a solution under `stress`.

Starting Python takes longer than most checkers and generators do. So one that has run quickly
and well before is forked from a warm interpreter. Only a success is taken from there: a rejection
or a failure is run again as a new process, which decides. A submission never comes here.

A fork must not hide a TLE. It skips the interpreter's start, which took under a quarter of the time
limit in the quick runs before it. `WarmSandbox` gives up on a fork after about another quarter.
"""

import functools
import sys
import time
from collections.abc import Callable
from typing import TypeVar

from judge import shortcuts
from judge.errors import JudgingError
from judge.judging.executable import Executable
from judge.languages import quirks
from judge.model import Limits
from judge.sandbox.client import Sandbox
from judge.sandbox.pool import Slot

T = TypeVar("T")
_QUICK = 0.4  # seconds; a slower program gains too little from a warm start
_RUNS_FIRST = 2  # quick successes in a row, before an interpreter is worth its start
_RUNS_AFTER_MISS = 20  # quick successes before the next try, once an interpreter has been given up
_MOST_WARM = 6  # warm interpreters in one slot


def call(
    slot: Slot,
    built: Executable,
    limits: Limits,
    work: Callable[[Sandbox], T],
    is_success: Callable[[T], bool],
    cold: Sandbox,
) -> T:
    """Calls `work` with a warm interpreter if that is worthwhile, and otherwise with `cold`.

    `work` puts the run's files into the sandbox that it is given, and runs the program there. It is
    called a second time, with `cold`, if the warm run was no success.
    """
    if not (shortcuts.enabled() and _can_fork(built)):
        return work(cold)
    key = built, limits
    if slot.quick_runs[key] >= _RUNS_FIRST:
        from judge.sandbox.warm import NeedsColdRun, WarmSandbox

        try:
            if key not in slot.interpreters:
                if len(slot.interpreters) == _MOST_WARM:
                    _retire(slot, next(iter(slot.interpreters)))
                slot.interpreters[key] = fresh = slot.pool.new_sandbox(WarmSandbox)
                fresh.boot(built.spec(limits))
            if is_success(result := work(slot.interpreters[key])):
                return result
        except (NeedsColdRun, JudgingError, OSError):
            _retire(slot, key)
        finally:
            if key in slot.interpreters and slot.interpreters[key].broken:
                _retire(slot, key)
    start = time.monotonic()
    result = work(cold)
    if time.monotonic() > start + min(_QUICK, limits.time / 4):
        slot.quick_runs[key] = min(slot.quick_runs[key], 0)
    elif is_success(result):
        slot.quick_runs[key] += 1
    return result


def _retire(slot: Slot, key: object) -> None:
    """Ends a program's warm interpreter, and puts off starting another."""
    if key in slot.interpreters:  # it may have failed to start
        slot.pool.discard(slot.interpreters.pop(key))
    slot.quick_runs[key] = _RUNS_FIRST - _RUNS_AFTER_MISS


@functools.lru_cache(64)
def _can_fork(built: Executable) -> bool:
    if sys.platform != "linux" or built.debug or built.trace:
        return False
    return quirks.of(built.language).can_start_warm(built.folder)
