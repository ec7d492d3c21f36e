"""Why a run crashed, and at which line of the solution's own source.

A program can print anything, so a fault only ever explains a failure, and never makes one.
"""

import collections
import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from judge.judging.executable import Executable
from judge.judging.rules import Ruling, ending
from judge.languages import quirks, slips
from judge.model import Fault, FaultKind, Verdict
from judge.names import clipped
from judge.sandbox.blob import Blob
from judge.sandbox.spec import RunResult, Stop
from judge.text import decode

_TOOLCHAINS = ("/usr/", "/rustc/", "/nix/", "/Library/", "/Applications/")
_LONGEST = 300

_Place = tuple[str, int]  # a file of the build, and a line of it


class Diagnosis(NamedTuple):
    ruling: Ruling
    fault: Fault | None = None
    kind: FaultKind | None = None


def diagnose(program: Executable, run: RunResult, ruling: Ruling, folder: Path) -> Diagnosis:
    """Finds the fault behind a ruling, if there is one. `folder` is where the run took place."""
    found = _diagnose(program, run, ruling, folder)
    if not program.driver or ruling.verdict is Verdict.JE:
        return found
    from judge.judging import driver_faults

    sentences = driver_faults.on_run(program, ruling.verdict, _stderr(program, run), found.fault)
    lines = [found.ruling.message, *sentences]
    if ruling.verdict is Verdict.RE:  # a table shows one line, and an exit status says less
        lines.append(lines.pop(0))
    message = "\n".join(lines)
    return found._replace(ruling=found.ruling._replace(message=message))


def _stderr(program: Executable, run: RunResult) -> str:
    said = decode(run.stderr).replace(f"{program.folder}/", "")
    return "\n".join(map(_shortened, said.split("\n")))


def _diagnose(program: Executable, run: RunResult, ruling: Ruling, folder: Path) -> Diagnosis:
    if program.debug and (remark := _remark(program, run, ruling)):
        ruling = ruling._replace(message=f"{ruling.message}\n{remark}")
    if ruling.verdict not in (Verdict.RE, Verdict.WA) or run.stopped:
        return Diagnosis(ruling)
    own, said = quirks.of(program.language), _stderr(program, run)
    if sentence := _why_never_started(program, run, said):
        message = f"{ruling.message}\n{sentence}"
        return Diagnosis(ruling._replace(message=message), kind=FaultKind.NO_MAIN)
    if program.debug and run.status and (check := own.read_failed_check(folder, said)):
        places = list(_own(program, check.frames))
        if check.kind is FaultKind.RECURSION:  # the call that repeats, not the last step
            places = [place for place, _ in collections.Counter(places).most_common(1)]
        if ruling.verdict is Verdict.RE:  # the exit status is the check's, and says nothing
            ruling = ruling._replace(message=check.cause)
        fault = _fault(program, check.cause, next(iter(places), None))
        return Diagnosis(ruling, fault, check.kind)
    # With an exit status of 0, only a thread can have died.
    has_died = run.status or re.search(r"(?i)\bthread\b", said)
    if not (has_died and (crash := own.read_crash(said))):
        return Diagnosis(ruling)
    from judge.languages.crashes import classify

    cause = crash.cause or ending(run)
    fault = _fault(program, cause, next(_own(program, crash.frames), None))
    return Diagnosis(ruling, fault, crash.kind or classify(cause))


def _why_never_started(program: Executable, run: RunResult, said: str) -> str:
    """A sentence for a run that printed nothing because its `main` was never reached, or ""."""
    own = quirks.of(program.language)
    if run.written or program.main not in program.sources:
        return ""
    # Unless the runtime says that it found no `main`, the run must have ended without a word.
    if (run.status or said) and not (own.main_not_found and re.search(own.main_not_found, said)):
        return ""
    names = dict.fromkeys((program.main, *program.sources))
    files = slips.sources(own, ((name, _copy(program, name)) for name in names))
    return program.tidy(own.explain_silent_run(said, files).encode(errors="replace"))


def _copy(program: Executable, name: str) -> bytes:
    """The build's copy of a source."""
    copy = Blob.left_by_run(program.folder / name)
    return copy.content() if copy else b""


def _remark(program: Executable, run: RunResult, ruling: Ruling) -> str:
    """A sentence for the cases in which the debug build itself explains what is seen, or ""."""
    language = program.language
    slow = ruling.verdict is Verdict.TLE and run.stopped is not Stop.IDLE
    if (slow and language.debug_time > 1) or (ruling.verdict is Verdict.MLE and language.sanitized):
        return "The checks may cost more than is allowed for them; judge it without --debug."
    if ruling.difference:
        return quirks.of(language).remark_on_token(ruling.difference.got or "")
    return ""


def _shortened(line: str) -> str:
    """Cuts the middle out of a very long line, which would keep a pattern busy for minutes."""
    return line if len(line) <= 2 * _LONGEST else f"{line[:_LONGEST]}…{line[-_LONGEST:]}"


def _own(program: Executable, frames: Iterable[tuple[str, str]]) -> Iterator[_Place]:
    """The frames that lie in the solution's own sources."""
    for path, line in frames:
        if (name := _source(program, path or "")) and re.fullmatch("[1-9][0-9]{0,8}", line or ""):
            yield name, int(line)


def _source(program: Executable, path: str) -> str | None:
    """The solution's file that a frame names, if it names one."""
    path = posixpath.normpath(path)
    if path in program.sources:
        return path
    if "/" not in path:  # the JVM gives no folder
        named = [name for name in program.sources if posixpath.basename(name) == path]
        return named[0] if len(named) == 1 else None
    if not path.startswith("/") or path.startswith((*_TOOLCHAINS, *program.readable)):
        return None
    # A compiler records the folder in which it ran, which is gone.
    return max((n for n in program.sources if path.endswith(f"/{n}")), key=len, default=None)


def _fault(program: Executable, cause: str, place: _Place | None) -> Fault:
    text = clipped(program.tidy(cause.encode()), _LONGEST)
    if place is None:
        return Fault(None, text)
    name, line = place
    lines = _copy(program, name).splitlines()
    source = decode(b"".join(lines[line - 1 : line])).strip()
    return Fault(line, text, file=program.tidy(name.encode()), source=clipped(source, _LONGEST))
