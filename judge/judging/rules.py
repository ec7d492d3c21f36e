"""From the facts of a run to a verdict."""

import re
import signal
from typing import NamedTuple

from judge.errors import JudgingError
from judge.judging.executable import idle_limit
from judge.languages.table import Language
from judge.model import GRACE, SCORE_SLACK, Case, CheckerPoints, Difference, Limits, Verdict
from judge.names import size_text
from judge.sandbox.blob import Blob
from judge.sandbox.spec import RunResult, Stop

_SIGNALS = {
    "SIGSEGV": "it used memory that is not its own: a bad index or pointer",
    "SIGBUS": "it used memory that is not its own: a bad index or pointer",
    "SIGFPE": "an arithmetic fault, such as a division by zero",
    "SIGABRT": "it aborted: a failed assertion, an uncaught exception or a corrupt heap",
    "SIGILL": "an illegal instruction: a missing return, or a feature that this CPU lacks",
    "SIGTRAP": "a trap: code that the compiler took for unreachable",
    "SIGPIPE": "it wrote to a closed pipe",
}
_REFUSAL = (
    "(?i)Permission denied|Operation not permitted|Function not implemented|EACCES|EPERM"
    "|AccessDenied|Temporary failure in name resolution"
)
_SANDBOX_HINT = (
    "; the sandbox may have refused something: a submission has no sockets, no shared memory, "
    "and no files outside its own folder"
)


class NextPass(NamedTuple):
    """What a checker leaves that has the submission run again."""

    input: Blob
    feedback: tuple[tuple[str, Blob], ...]  # its own files, which it finds again


class Ruling(NamedTuple):
    verdict: Verdict
    message: str = ""
    points: float | None = None
    fraction: float | None = None  # of the case's points
    difference: Difference | None = None
    next_pass: NextPass | None = None
    refused_prompt: bool = False  # as in CaseResult


def failure(run: RunResult, limits: Limits, language: Language) -> Ruling | None:
    """The verdict that a run has earned whatever it printed, or None."""
    slow = f"the limit is {limits.time:g} s"
    if run.stopped is Stop.CPU:
        return Ruling(Verdict.TLE, f"still computing after {run.cpu_time:.2f} s; {slow}")
    if run.stopped is Stop.IDLE or (
        run.idle > idle_limit(limits.time) and run.cpu_time <= limits.time
    ):
        why = "asleep, or blocked on a read or a lock"
        return Ruling(Verdict.TLE, f"idle: waiting for {run.wall_time:.1f} s ({why}); {slow}")
    if run.stopped is Stop.TASKS:
        return Ruling(Verdict.RE, "started more than 256 threads and processes")
    if run.cpu_time > limits.time * (GRACE if run.stopped else 1):
        return Ruling(Verdict.TLE, f"finished after computing for {run.cpu_time:.2f} s; {slow}")
    if run.memory > limits.memory and run.stopped is not Stop.OUTPUT:
        used, limit = size_text(run.memory), size_text(limits.memory)
        return Ruling(Verdict.MLE, f"used {used} of memory; the limit is {limit}")
    if run.status and not run.stopped and says(language.heap_full, run):
        return _heap_full(limits)
    if run.written > limits.output or run.stopped is Stop.OUTPUT:
        limit = size_text(limits.output)
        return Ruling(Verdict.OLE, f"wrote more than {limit} to standard output and files")
    if run.status:
        return Ruling(Verdict.RE, ending(run) + (_SANDBOX_HINT if says(_REFUSAL, run) else ""))
    return None


def rejection(ruling: Ruling, run: RunResult, limits: Limits, language: Language) -> Ruling:
    """A WA, in the light of a thread that died and left the exit status at 0."""
    if run.status or not says(language.crashed, run):
        return ruling
    if says(language.heap_full, run):
        return _heap_full(limits)
    return ruling._replace(message=f"{ruling.message}; a thread seems to have crashed")


def _heap_full(limits: Limits) -> Ruling:
    limit = size_text(limits.memory)
    return Ruling(Verdict.MLE, f"its runtime found the heap full; the limit is {limit}")


def says(pattern: str, run: RunResult) -> bool:
    return bool(pattern and re.search(pattern, run.stderr.decode(errors="replace")))


def ending(run: RunResult) -> str:
    if run.status >= 0:
        return f"ended with exit status {run.status}"
    name = next((s.name for s in signal.Signals if s == -run.status), f"signal {-run.status}")
    return f"killed by {name}" + (f" ({_SIGNALS[name]})" if name in _SIGNALS else "")


def score(case: Case, ruling: Ruling) -> float | None:
    """Raises JudgingError if the checker gave a score that the case cannot have."""
    if ruling.verdict is not Verdict.AC:
        return None if case.points is None else case.reject_points
    how, most = case.checker_points, case.points
    if how is CheckerPoints.IGNORED:
        return most
    if fault := _score_fault(case, ruling):
        raise JudgingError(f"the checker failed: it {fault}")
    if ruling.fraction is not None:
        return ruling.fraction * (1 if most is None else most)
    if ruling.points is None:
        return most
    if most is None or how is CheckerPoints.FREE:
        return ruling.points
    return min(ruling.points * most / 100 if how is CheckerPoints.PERCENT else ruling.points, most)


def _score_fault(case: Case, ruling: Ruling) -> str:
    how, most, given = case.checker_points, case.points, ruling.points
    if how is CheckerPoints.FORBIDDEN and (given, ruling.fraction) != (None, None):
        return "gave a score in a pass-fail group; set the group's score_aggregation to sum or min"
    checked = how is CheckerPoints.CHECKED
    if given is None:
        return (
            "wrote no score.txt, in a group with no max_score" if checked and most is None else ""
        )
    if given < 0 and (checked or (most is not None and how is not CheckerPoints.FREE)):
        return f"gave {given:g} points, and a score cannot be negative"
    if checked and most is not None and given > most + SCORE_SLACK:
        return f"gave {given:g} points, and the case is worth {most:g}"
    return ""
