"""Turns the facts of a run into a verdict, and a checker's ruling into a score."""

import re
import signal
from typing import TYPE_CHECKING, NamedTuple

from judge.errors import JudgingError
from judge.judging.executable import idle_limit
from judge.languages.table import Language
from judge.model import GRACE, SCORE_SLACK, Case, CheckerPoints, Difference, Limits, Verdict
from judge.names import size_text
from judge.sandbox.blob import Blob
from judge.sandbox.launcher.wire import MAX_TASKS
from judge.sandbox.spec import RunResult, Stop
from judge.text import decode_output

if TYPE_CHECKING:
    from judge.judging.overflow import Overflow
else:  # only a wrong answer needs it, and its field needs no quotes; see judge.model
    Overflow = object

_SIGNAL_CAUSES = {
    "SIGSEGV": "it used memory that is not its own: a bad index or pointer",
    "SIGBUS": "it used memory that is not its own: a bad index or pointer",
    "SIGFPE": "an arithmetic fault, such as a division by zero",
    "SIGABRT": "it aborted: a failed assertion, an uncaught exception or a corrupt heap",
    "SIGILL": "an illegal instruction: a missing return, or a feature that this CPU lacks",
    "SIGTRAP": "a trap: code that the compiler took for unreachable",
    "SIGPIPE": "it wrote to a closed pipe",
}
_SANDBOX_REFUSAL = (
    "(?i)Permission denied|Operation not permitted|Function not implemented|EACCES|EPERM"
    "|AccessDenied|Temporary failure in name resolution"
)
_SANDBOX_HINT = (
    "; the sandbox may have refused something: a submission has no sockets, no shared memory, "
    "and no files outside its own folder"
)


class NextPass(NamedTuple):
    """What the checker of a multi-pass problem leaves for the submission's next run."""

    input: Blob
    feedback: tuple[tuple[str, Blob], ...]  # the checker's own files, which it gets back next time


class Ruling(NamedTuple):
    """The verdict on one run, with its reason and any score that a checker gave."""

    verdict: Verdict
    message: str = ""
    points: float | None = None
    fraction: float | None = None  # of the case's points
    difference: Difference | None = None
    next_pass: NextPass | None = None
    refused_prompt: bool = False  # as in CaseResult
    signal: int | None = None  # as in CaseResult
    overflow: Overflow | None = None  # that would explain the `difference`


def failure(run: RunResult, limits: Limits, language: Language) -> Ruling | None:
    """Returns TLE, MLE, OLE or RE if the run has earned it whatever it printed, or else None.

    A run may break several limits, so the order of the tests matters. Time comes first, then
    memory, then output. A crash comes last, since breaking a limit often causes one. A run that
    the sandbox stopped for another reason is TLE only if it is more than `GRACE` times too slow.
    """
    slow = f"the limit is {limits.time:g} s"
    if run.stopped is Stop.CPU:
        return Ruling(Verdict.TLE, f"still computing after {run.cpu_time:.2f} s; {slow}")
    if run.stopped is Stop.IDLE or (
        run.idle > idle_limit(limits.time) and run.cpu_time <= limits.time
    ):
        why = "asleep, or blocked on a read or a lock"
        return Ruling(Verdict.TLE, f"idle: waiting for {run.wall_time:.1f} s ({why}); {slow}")
    if run.stopped is Stop.TASKS:
        return Ruling(Verdict.RE, f"started more than {MAX_TASKS} threads and processes")
    if run.cpu_time > limits.time * (GRACE if run.stopped else 1):
        end = f"stopped for its {run.stopped}" if run.stopped else "finished"
        return Ruling(Verdict.TLE, f"{end} after computing for {run.cpu_time:.2f} s; {slow}")
    if run.memory > limits.memory and run.stopped is not Stop.OUTPUT:
        used, limit = size_text(run.memory), size_text(limits.memory)
        return Ruling(Verdict.MLE, f"used {used} of memory; the limit is {limit}")
    if run.status and not run.stopped and stderr_matches(language.heap_full, run):
        return _heap_full(limits)
    if run.written > limits.output or run.stopped is Stop.OUTPUT:
        limit = size_text(limits.output)
        return Ruling(Verdict.OLE, f"wrote more than {limit} to standard output and files")
    if run.status:
        hint = _SANDBOX_HINT if stderr_matches(_SANDBOX_REFUSAL, run) else ""
        killer = -run.status if run.status < 0 else None
        return Ruling(Verdict.RE, ending(run) + hint, signal=killer)
    return None


def rejection(ruling: Ruling, run: RunResult, limits: Limits, language: Language) -> Ruling:
    """Revises a WA whose run printed a crash report, and yet ended with exit status 0.

    That happens when a thread other than the main one dies. If it died of a full heap, the verdict
    is MLE. Otherwise it stays WA, and the message mentions the crash.
    """
    if run.status or not stderr_matches(language.crashed, run):
        return ruling
    if stderr_matches(language.heap_full, run):
        return _heap_full(limits)
    return ruling._replace(message=f"{ruling.message}; a thread seems to have crashed")


def _heap_full(limits: Limits) -> Ruling:
    limit = size_text(limits.memory)
    return Ruling(Verdict.MLE, f"its runtime found the heap full; the limit is {limit}")


def stderr_matches(pattern: str, run: RunResult) -> bool:
    """Whether the run's standard error holds the pattern. An empty pattern never matches."""
    return bool(pattern and re.search(pattern, decode_output(run.stderr)))


def ending(run: RunResult) -> str:
    """Describes the exit status or the signal with which a run ended."""
    if run.status >= 0:
        return f"ended with exit status {run.status}"
    name = next((s.name for s in signal.Signals if s == -run.status), f"signal {-run.status}")
    return f"killed by {name}" + (f" ({_SIGNAL_CAUSES[name]})" if name in _SIGNAL_CAUSES else "")


def score(case: Case, ruling: Ruling) -> float | None:
    """Returns the points that a case earns, or None if neither it nor its checker gives points.

    `case.checker_points` says how the problem's format reads a checker's score. Raises JudgingError
    if the checker gave a score that the case cannot have.
    """
    if ruling.verdict is not Verdict.AC:
        return None if case.points is None else case.reject_points
    how, maximum = case.checker_points, case.points
    if how is CheckerPoints.IGNORED:
        return maximum
    if fault := _score_fault(case, ruling):
        raise JudgingError(f"the checker failed: it {fault}")
    if ruling.fraction is not None:
        return ruling.fraction * (1 if maximum is None else maximum)
    if ruling.points is None:
        return maximum
    if maximum is None or how is CheckerPoints.FREE:
        return ruling.points
    return min(
        ruling.points * maximum / 100 if how is CheckerPoints.PERCENT else ruling.points, maximum
    )


def _score_fault(case: Case, ruling: Ruling) -> str:
    """Says what is wrong with the score that a checker gave, or returns "" if nothing is."""
    how, maximum, given = case.checker_points, case.points, ruling.points
    if how is CheckerPoints.FORBIDDEN and (given, ruling.fraction) != (None, None):
        return "gave a score in a pass-fail group; set the group's score_aggregation to sum or min"
    checked = how is CheckerPoints.CHECKED
    if given is None:
        return (
            "wrote no score.txt, in a group with no max_score"
            if checked and maximum is None
            else ""
        )
    if given < 0 and (checked or (maximum is not None and how is not CheckerPoints.FREE)):
        return f"gave {given:g} points, and a score cannot be negative"
    if checked and maximum is not None and given > maximum + SCORE_SLACK:
        return f"gave {given:g} points, and the case is worth {maximum:g}"
    return ""
