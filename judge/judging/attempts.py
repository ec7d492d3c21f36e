"""Makes runs on a launcher, and repeats those whose failure other jobs may have caused.

A series is several runs of one program that go to a launcher in one request, which saves a round
trip for each. They share one `RunSpec` and one folder, so only cases with the same limits and
arguments, and with no files to be copied in, can form one.

Jobs that run at the same time slow each other a little, and share a disk. So a run that failed
beside another is repeated with the launchers to itself, if it missed its time limit narrowly or
may have found the disk full. The second run decides.
"""

import contextlib
import functools
import resource
import threading
from collections.abc import Iterator

from judge import shortcuts
from judge.judging import machine
from judge.judging.case import Attempt, CaseRun
from judge.judging.executor import Executor, Ticket
from judge.model import Verdict
from judge.sandbox import rlimits
from judge.sandbox.pool import Slot

_SMALL_INPUT = 64 << 10  # a longer input ends a series, whose inputs are all held in memory
_DESCRIPTORS = 256  # how many open files each job needs in order to run a series
_LONGEST_WAIT = 0.01  # seconds, for a turn
_turn = threading.Lock()


def take_series(executor: Executor, runs: Iterator[CaseRun]) -> list[CaseRun]:
    """Takes the first of these runs, and those after it that can form a series with it."""
    taken = [first := next(runs)]
    has_descriptors = rlimits.hard(resource.RLIMIT_NOFILE) > _DESCRIPTORS * executor.jobs
    has_files = any(first.file_io) or first.program.data or first.files
    if shortcuts.enabled() and has_descriptors and not (has_files or first.interactor):
        settings = _launch_settings(first)
        with _in_turn():
            while taken[-1].given.size <= _SMALL_INPUT and (run := next(runs, None)):
                if _launch_settings(run) != settings:
                    break
                taken.append(run)
    return taken


@contextlib.contextmanager
def _in_turn() -> Iterator[None]:
    """Lets one thread at a time read or check the files of a series.

    That work is hundreds of short system calls, and Python changes threads at each. Two threads
    that do it together therefore take longer than one after the other, and since they also end
    together, they meet again after the next series. Only speed depends on the turn, so a thread
    that has waited long goes ahead without it.
    """
    has_turn = _turn.acquire(timeout=_LONGEST_WAIT)
    try:
        yield
    finally:
        if has_turn:
            _turn.release()


def _launch_settings(run: CaseRun) -> tuple[object, ...]:
    return run.case.limits, run.case.args, run.files


def run_series(
    executor: Executor, runs: list[CaseRun], ticket: Ticket | None, timed: bool = True
) -> list[Attempt]:
    """Runs and judges a series. The launcher may stop early, but always makes the first run."""
    first = runs[0]
    with executor.pool.slot(ticket) as slot:
        if len(runs) > 1:
            ran = slot.run_series(first.spec, [run.given for run in runs])
            with contextlib.nullcontext() if first.checkers else _in_turn():
                made = [run.attempt(slot, ran=one) for run, one in zip(runs, ran, strict=False)]
        elif timed or first.interactor or first.ignore_prompts:
            made = [first.attempt(slot)]
        else:
            from judge.judging import untimed

            work = functools.partial(first.attempt, slot)
            program, limits = first.program, first.case.limits
            made = [untimed.call(slot, program, limits, work, _is_accepted, cold=slot.main)]
        doubtful = [n for n, one in enumerate(made) if _needs_rerun_alone(slot, runs[n], one)]
    for number in doubtful:
        with executor.pool.slot(ticket, alone=True) as slot:
            made[number] = runs[number].attempt(slot)
    return made


def _is_accepted(attempt: Attempt) -> bool:
    return attempt.result.verdict is Verdict.AC


def _needs_rerun_alone(slot: Slot, run: CaseRun, attempt: Attempt) -> bool:
    if attempt.result.verdict is Verdict.AC or run.console or not slot.was_shared:
        return False
    failed = attempt.result.verdict in (Verdict.WA, Verdict.RE)
    disk_was_low = failed and machine.is_low_on_disk(
        slot.main, run.case.limits.output * slot.pool.jobs
    )
    return disk_was_low or attempt.result.is_near_miss
