"""Takes a launcher for some runs, and repeats alone those that a neighbour may have spoilt."""

import functools
import resource
from collections.abc import Iterator

from judge import shortcuts
from judge.judging import machine, untimed
from judge.judging.case import Attempt, CaseRun
from judge.judging.executor import Executor, Ticket
from judge.model import Verdict
from judge.sandbox import rlimits
from judge.sandbox.pool import Slot

_SMALL = 64 << 10  # a longer input ends a series, since all of its inputs are held in memory
_DESCRIPTORS = 256  # that a series needs, for each job


def take_series(executor: Executor, runs: Iterator[CaseRun]) -> list[CaseRun]:
    """The first of these runs, and those after it that need the same of a launcher."""
    taken = [first := next(runs)]
    has_room = rlimits.hard(resource.RLIMIT_NOFILE) > _DESCRIPTORS * executor.jobs
    has_files = any(first.file_io) or first.program.data or first.case.files
    if shortcuts.enabled() and has_room and not (has_files or first.interactor):
        while taken[-1].given.size <= _SMALL and (run := next(runs, None)):
            if _needs(run) != _needs(first):
                break
            taken.append(run)
    return taken


def _needs(run: CaseRun) -> tuple[object, ...]:
    return run.case.limits, run.case.args, run.case.files


def run_series(
    executor: Executor, runs: list[CaseRun], ticket: Ticket | None, timed: bool = True
) -> list[Attempt]:
    """One for the first run of a series, and for as many more as the launcher made."""
    first = runs[0]
    with executor.pool.slot(ticket) as slot:
        if len(runs) > 1:
            ran = slot.run_series(first.spec, [run.given for run in runs])
            made = [r._replace(ran=one).attempt(slot) for r, one in zip(runs, ran, strict=False)]
        elif timed or first.interactor or first.ignore_prompts:
            made = [first.attempt(slot)]
        else:
            work = functools.partial(first.attempt, slot)
            program, limits = first.program, first.case.limits
            made = [untimed.call(slot, program, limits, work, _is_accepted, cold=slot.main)]
        doubts = [n for n, one in enumerate(made) if _needs_rerun_alone(slot, runs[n], one)]
    for number in doubts:
        with executor.pool.slot(ticket, alone=True) as slot:
            made[number] = runs[number].attempt(slot)
    return made


def _is_accepted(attempt: Attempt) -> bool:
    return attempt.result.verdict is Verdict.AC


def _needs_rerun_alone(slot: Slot, run: CaseRun, attempt: Attempt) -> bool:
    if attempt.result.verdict is Verdict.AC or run.console or not slot.shared:
        return False
    failed = attempt.result.verdict in (Verdict.WA, Verdict.RE)
    cramped = failed and machine.is_low_on_disk(slot.main, run.case.limits.output * slot.pool.jobs)
    return cramped or attempt.result.is_near_miss
